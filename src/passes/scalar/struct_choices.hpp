#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Replaces a phi or a selection of small structs by one for each member, where the structs are only
// put together and taken apart. Folding then removes them.
bool split_struct_choices(ir::Function function);

}  // namespace spur::passes
