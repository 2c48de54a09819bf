#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Moves access chains and loads of unchanging memory down into the one arm that uses them.
bool sink_code(ir::Function function);

}  // namespace spur::passes
