#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Fully unrolls loops marked Unroll whose trip count is a constant. Of nested ones it takes only
// one level per call, the innermost that it can count.
bool unroll_marked_loops(ir::Function function);

}  // namespace spur::passes
