#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Takes branches on invariant values out of loops, with a copy of the loop for each outcome.
bool unswitch_loops(ir::Function function);

}  // namespace spur::passes
