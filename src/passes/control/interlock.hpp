#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// HLSL front ends put a critical section around each rasterizer-ordered access, but a fragment may
// have only one. Leaves each entry point a single section that holds them all, begun and ended once
// on every path through it.
bool place_interlocks(ir::Module& module);

}  // namespace spur::passes
