#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// The last edits of a function, which need final counts of uses and open no new ground. They take
// out the instructions between a value and its users: casts of signedness, access chains that only
// lead to others, loads of more than is used, and stores of what was just loaded.
bool take_shortcuts(ir::Function function, bool saves_size);

}  // namespace spur::passes
