// Counts a loop's trips by running its counters, in their own width and signedness.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

// One lane of an integer operation; empty if its result is not known.
using IntegerEvaluator = std::optional<uint64_t> (*)(Op op, uint32_t width, uint64_t left,
                                                     uint64_t right);

struct TripCount {
  // Runs once per trip, and ends in a conditional branch to the loop's merge block.
  Block test;
  // How often the test stays in the loop before it leaves. Other exits may be taken sooner.
  uint32_t stays;
};

// Empty if no test of the loop can be followed. Counting stops at one more than `limit`.
std::optional<TripCount> count_trips(Block header, const Cfg& cfg, uint32_t limit,
                                     IntegerEvaluator evaluate);

}  // namespace spur::ir
