// The range of an integer or a Boolean at a place in a function. It comes from the operations that
// made the value, the tests that lead to the place, the loops that carry the value, and the
// workgroup's size. Nothing is computed until it is asked for. A question takes bounded time, apart
// from the lanes that it is the first to need, each of which is worked out once.
#pragma once

#include <array>

#include "analysis/built_in_ranges.hpp"
#include "analysis/cfg.hpp"
#include "analysis/int_range.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// A snapshot of the branches. Values may be replaced by equal ones meanwhile.
class ValueRanges {
 public:
  ValueRanges(const Cfg& cfg, BuiltInRanges& built_ins);

  // Whether it is a scalar or a vector of Booleans, or of integers of up to 64 bits.
  static bool applies_to(Type type) { return width_of(type) != 0; }

  // Of one lane, which a scalar ignores. `block` is reachable, and `value` is available in it.
  IntRange of(Inst value, uint32_t lane, Block block);
  // The outcomes that comparing one lane of the two can have there.
  uint8_t compare(Inst left, Inst right, uint32_t lane, Order order, Block block);
  // Of a scalar at a block of the loop that `counter` is a phi of, in the loop's second trip.
  IntRange in_second_trip(Inst value, Block block, Phi counter);
  // Whether more tests are known to have passed at `block` than where `value` is defined.
  bool knows_more_at(Block block, Inst value) const;

 private:
  static constexpr uint32_t kStepsPerQuestion = 40;
  static constexpr uint32_t kDefinedLanes = 4;
  static constexpr Relation kEquals{Order::Unsigned, Relation::kEqual};

  // One more than the index of the innermost guard; 0 if there is none.
  using Context = uint32_t;

  // What a test has shown, in every lane: `left` stands in the relation to `right`. If that is
  // null, it does so to a number that has `bits` under `mask`.
  struct Guard {
    Handle left;
    Handle right;
    uint64_t bits;
    Relation relation;
    Context outer;
    uint64_t mask = UINT64_MAX;
  };

  // A counter with no bound of its own is `origin + factor * leader`, and the leader has one.
  struct Lead {
    Handle leader;
    uint64_t factor;
    IntRange origin;
  };
  struct LoopPhi {
    IntRange range;
    Lead lead;
  };

  static uint32_t width_of(Type type);
  static Inst without_cast(Inst value);
  static Inst before_step(Inst value, int step, uint32_t lane);

  Context context_of(Block block) const { return contexts_[Cfg::index(block)]; }
  Context home_of(Inst value) const;
  Context add_guard(Guard guard);
  Context assuming(Inst condition, bool holds, Context context);
  Context assuming_operands(Binary test, Relation relation, Context context);
  Context assuming_range(Inst value, const IntRange& range, Context context);
  Context assuming_bits(Binary test, bool is_equal, Context context);
  Context assuming_default(Terminator branch, Context context);
  Context along_edge(Block from, Block to);
  template <typename Visit>
  void for_each_guard(Inst value, Context context, Visit&& visit);

  IntRange find(Inst value, uint32_t lane, Context context);
  IntRange right_of(const Guard& guard, uint32_t width, uint32_t lane);
  IntRange by_later_guards(IntRange range, const Guard& guard, uint32_t lane, Context context);
  bool rests_on_guarded(Inst value, uint32_t reach) const;
  IntRange define(Inst value, uint32_t width, uint32_t lane);
  IntRange derive(Inst value, uint32_t width, uint32_t lane, Context context);
  IntRange of_result(Inst value, uint32_t width, uint32_t lane, Context context);
  IntRange of_operation(Inst value, uint32_t width, uint32_t lane, Context context);
  IntRange of_moved_lane(Inst value, uint32_t lane, Context context);
  IntRange of_select(Select select, uint32_t lane, Context context);
  IntRange of_inputs(Phi phi, uint32_t lane, bool back_edges);
  uint8_t outcomes(Inst left, Inst right, uint32_t lane, Order order, Context context);
  uint8_t tested_outcomes(Inst left, Inst right, Order order, Context context);
  bool is_at_most(Inst left, Inst right, uint32_t lane, Order order, Context context);

  uint32_t add_loop_phi(Phi phi);
  IntRange of_loop_phi(Phi phi);
  Lead find_lead(Phi phi, const IntRange& initial);
  IntRange following(Phi phi, IntRange range, Context context);

  const Cfg& cfg_;
  Module& module_;
  BuiltInRanges& built_ins_;
  Vec<Guard, 32> guards_;
  Vec<Context, 32> contexts_;
  InstSet guarded_;
  SideTable<uint32_t> loop_phi_ordinal_;
  Vec<LoopPhi, 4> loop_phis_;
  // What holds of a lane where it is defined, and so wherever it is used. Each of the first two
  // holds ordinals in the next.
  SideTable<uint32_t> defined_ordinal_;
  Vec<std::array<uint32_t, kDefinedLanes>, 32> defined_lanes_;
  Vec<IntRange, 32> defined_ranges_;
  bool is_guessing_ = false;
  uint32_t steps_left_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace spur::ir
