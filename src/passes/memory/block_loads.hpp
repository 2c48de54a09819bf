#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Where one basic block reads every member of a small uniform or push constant block, and nothing
// else does, loads it once. An extract is shorter than an access chain, its load and its types.
bool load_blocks_whole(ir::Module& module);

}  // namespace spur::passes
