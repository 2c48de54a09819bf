#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Turns each OpUnreachable inside a loop into a break, which some drivers need.
bool replace_unreachable_in_loops(ir::Function function);

}  // namespace spur::passes
