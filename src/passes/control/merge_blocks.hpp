#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Joins each block with a successor that nothing else leads to. The long body of a loop that is
// marked for unrolling stays out of its continue construct.
bool merge_blocks(ir::Function function);
// The same, but so does that of any loop, since it can cost a driver more copies there.
bool merge_blocks_for_speed(ir::Function function);

}  // namespace spur::passes
