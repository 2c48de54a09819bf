#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Joins each block with a successor that nothing else leads to.
bool merge_blocks(ir::Function function);
// The same, but a loop's body stays out of its continue construct, where a long one can cost
// a driver more copies.
bool merge_blocks_for_speed(ir::Function function);

}  // namespace spur::passes
