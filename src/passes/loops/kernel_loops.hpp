// Lets the loop passes, which think in constructs, work on kernels.
#pragma once

#include <functional>

#include "ir/module.hpp"

namespace spur::passes {

// Runs `pass`. In a kernel, each natural loop has an exact OpLoopMerge for that time.
bool with_declared_loops(ir::Function function, const std::function<bool(ir::Function)>& pass);

}  // namespace spur::passes
