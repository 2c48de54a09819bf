// Counts a loop's trips by running its counters, in their own width and signedness.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

struct TripCount {
  // Runs once per trip, and ends in a conditional branch to the loop's merge block.
  Block test;
  // How often the test stays in the loop before it leaves. Other exits may be taken sooner.
  uint32_t stays;
};

// Empty if no test of the loop can be followed. Counting stops at one more than `limit`.
std::optional<TripCount> count_trips(Block header, const Cfg& cfg, uint32_t limit);

// Like TripCount, for a test of any shape: one of its ways may do more work before it breaks or
// returns, and its condition may have other terms.
struct TripBound {
  Block test;  // Runs once per trip.
  bool leaves_on_true;
  uint32_t stays;
  bool is_exact;  // Otherwise the test may also leave sooner.
};

// The lowest bound that can be found. Counting stops at one more than `limit`.
std::optional<TripBound> bound_trips(Block header, const Cfg& cfg, uint32_t limit);

}  // namespace spur::ir
