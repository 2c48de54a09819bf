#pragma once

#include "spur/optimize.hpp"

namespace spur {

// Called when a step has been added. The last --loop-peeling-threshold holds for every
// --loop-peeling, before it or after, so it becomes their argument.
void share_peeling_threshold(std::span<Pipeline::Step> steps);

}  // namespace spur
