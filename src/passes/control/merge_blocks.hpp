#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Joins each block with a successor that nothing else leads to.
bool merge_blocks(ir::Function function);

}  // namespace spur::passes
