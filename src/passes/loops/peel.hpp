#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Splits a counted loop at the trip in which a branch on its counter changes direction, so that
// neither part needs the branch. Leaves loops of more than `max_growth` instructions alone.
bool peel_loops(ir::Function function, uint32_t max_growth);

}  // namespace spur::passes
