// The edits that several loop passes share.
#pragma once

#include "analysis/loop.hpp"
#include "edit/cloner.hpp"

namespace spur::passes {

// How many instructions one pass may add to one function.
class GrowthBudget {
 public:
  explicit GrowthBudget(ir::Function function);

  // Takes `copies` times the loop's size. False if less is left, or the loop is too large to copy.
  bool spend_on(const ir::Loop& loop, uint64_t copies);
  uint64_t left() const { return left_; }

 private:
  uint64_t left_;
};

// Leaves a warning that `loop` would pass `limit` of `unit`, and returns false.
bool refuse_unrolling(const ir::Loop& loop, uint64_t limit, std::string_view unit);

// Bounds the work spent on one loop, which keeps a deep nest linear.
inline constexpr uint32_t kMaxLoopSize = 2000;
inline bool is_small(const ir::Loop& loop) { return loop.size(kMaxLoopSize) <= kMaxLoopSize; }

// Repeats `round`, which edits disjoint loops, to reach the loops around them and those it made.
template <typename Round>
bool run_rounds(Round&& round) {
  constexpr uint32_t kMaxRounds = 8;
  uint32_t rounds = 0;
  while (rounds < kMaxRounds && round()) ++rounds;
  return rounds > 0;
}

void retarget(ir::Block block, ir::Block from, ir::Block to);

// Whether every value that is used after the loop can pass through a phi, or is an access chain
// whose indexes can. Legalization allows phis of resources, which it resolves later.
bool can_route_results(const ir::Loop& loop, bool allows_resources = false);
// Makes the phis of the merge block the only users of the loop's values outside it.
void route_results_through_phis(const ir::Loop& loop);

// Puts a copy before a loop with a leading test. The loop starts when the copy has ended, from the
// same values. Returns the block between them.
ir::Block copy_loop_ahead(const ir::Loop& loop, ir::Cloner& cloner);

// Drops the loop controls that speak of trip counts or of dependences between trips.
void forget_trip_hints(ir::Block header);

// Turns the branches of these blocks, whose selectors are now constants, into jumps.
void fold_decided_branches(ir::Function function, const ir::InstSet& decided);

}  // namespace spur::passes
