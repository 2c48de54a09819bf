#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Lets a conditional branch go straight to where an empty arm leads. A selection that only breaks
// or continues becomes a single branch.
bool bypass_empty_blocks(ir::Function function);

}  // namespace spur::passes
