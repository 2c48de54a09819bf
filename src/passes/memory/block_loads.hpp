#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Where one function reads a small uniform or push constant block to its end, and nothing else
// does, loads it once. An extract is shorter than an access chain, its load and its types.
bool load_blocks_whole(ir::Module& module);

}  // namespace spur::passes
