// Counts a loop's trips by running its counters, in their own width and signedness.
#pragma once

#include "analysis/loop.hpp"

namespace spur::ir {

struct TripBound {
  LoopTest test;
  uint32_t stays;  // How often it stays in the loop before it leaves. Other tests may leave sooner.
  bool is_exact;   // Otherwise its condition has more terms, and so it may leave sooner too.
};

// The lowest bound that can be found. Counting stops at one more than `limit`.
std::optional<TripBound> bound_trips(const Loop& loop, uint32_t limit);

}  // namespace spur::ir
