#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Moves each computation out of as many loops as it is invariant in.
bool hoist_loop_invariants(ir::Function function);

}  // namespace spur::passes
