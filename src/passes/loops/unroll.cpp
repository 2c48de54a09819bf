// Decides which loops to unroll. All of a function's loops are judged on one snapshot, and then the
// chosen ones are replaced by their trips.
#include "passes/loops/unroll.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/scalar_evolution.hpp"
#include "analysis/value_ranges.hpp"
#include "fold/folder.hpp"
#include "passes/loops/loop_edits.hpp"
#include "passes/loops/trip_copier.hpp"
#include "passes/loops/unroll_forecast.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxUnrolledSize = 1 << 17;
constexpr uint32_t kMaxCopies = 1 << 18;
// Up to this growth, losing the counter and the branches is gain enough.
constexpr uint32_t kShortGrowth = 64;

// Whether the code before the test, which runs once more than the rest, is all that is repeated.
bool shrinks(const Loop& loop, TripBound trips) {
  constexpr uint32_t kMaxTestSize = 8;
  if (trips.stays == 0) return true;
  if (trips.stays > 1 || loop.has_control(LoopControlMask::DontUnroll)) return false;
  uint32_t size = 0;
  for (const Block block :
       loop.blocks.first(Cfg::index(trips.test.block) - Cfg::index(loop.header) + 1)) {
    for (const Inst inst : block.insts()) {
      if (!inst.has(Trait::DebugInfo) && !inst.is(Op::Phi) && ++size > kMaxTestSize) return false;
    }
  }
  return true;
}

// How often the loops around this one will repeat it, since they are worth unrolling too.
uint64_t repeats_by_outer_loops(const Loop& loop, UnrollForecast& forecast) {
  constexpr uint32_t kMaxLevels = 8;
  uint64_t repeats = 1;
  Block header = loop.cfg.loop(loop.header);
  for (uint32_t level = 0; header && level < kMaxLevels && repeats < kMaxUnrolledSize;
       ++level, header = loop.cfg.loop(header)) {
    repeats *= forecast.copies_of(header);
  }
  return repeats;
}

// The counter of a test that ranges may say more of than counting does; otherwise null.
Phi ranged_counter(const Loop& loop, Inst condition) {
  if (!Relation::of(condition.op())) return {};
  const auto counter = Binary(condition).left().as<Phi>();
  const Inst limit = Binary(condition).right();
  if (!counter || counter.block() != loop.header || !ValueRanges::applies_to(counter.type()) ||
      limit.is(Op::Load, Op::FunctionParameter, Op::SpecConstant))
    return {};
  const bool is_counted =
      limit.is_constant() && counter.value_from(loop.entering_block()).is_constant();
  return is_counted ? Phi() : counter;
}

// As in `for (i = first; i < first + 1; ++i)`, whatever `first` is.
bool leaves_at_limit_after_one_step(const Loop& loop, LoopTest test) {
  const Binary comparison(test.condition());
  const std::optional<Relation> relation = Relation::of(comparison.op());
  if (!relation || ((relation->outcomes & Relation::kEqual) != 0) != test.leaves_on_true ||
      !comparison.right().is(Op::IAdd, Op::ISub) || !has_evolution(comparison.left()) ||
      comparison.has(Trait::RelaxedPrecision))
    return false;
  Affine distance = evolution_of(comparison.right());
  distance.add(evolution_of(comparison.left()), -1);
  distance.add({distance.width, distance.take(loop.header)}, 1);
  return distance.terms.empty() && distance.constant == 0;
}

}  // namespace

bool unroll_single_trips(Function function, BuiltInRanges& built_ins) {
  if (!has_structured_loops(function)) return false;
  std::optional<ValueRanges> ranges;
  TripCopier copier(function, false);
  edit_disjoint_loops(function, [&](const Loop& loop) {
    for (const LoopTest test : loop.tests()) {
      const Phi counter = ranged_counter(loop, test.condition());
      const TripBound trips{test, 1, false};
      if (!counter) continue;
      if (!shrinks(loop, trips)) return false;
      if (!leaves_at_limit_after_one_step(loop, test)) {
        if (!ranges) ranges.emplace(loop.cfg, built_ins);
        const IntRange outcome = ranges->in_second_trip(test.condition(), test.block, counter);
        if (outcome.only_value() != uint64_t{test.leaves_on_true}) continue;
      }
      if (!copier.can_copy(loop, trips)) return false;
      copier.add(loop, trips);
      return true;
    }
    return false;
  });
  return copier.commit();
}

bool LoopUnroller::run(Function function) {
  if (!has_structured_loops(function)) return false;
  const bool legalizes = unrolling_ == Unrolling::Legalizing;
  UnrollForecast forecast(Cfg::of(function), legalizes);
  TripCopier copier(function, legalizes);
  edit_disjoint_loops(function, [&](const Loop& loop) {
    const bool is_marked =
        unrolling_ != Unrolling::Shrinking && is_marked_for_unrolling(loop.header);
    if (unrolling_ == Unrolling::Marked && !is_marked) return false;
    const uint32_t most_trips = is_marked ? kMaxUnrolledTrips
                                : unrolling_ == Unrolling::Shrinking
                                    ? 0
                                    : forecast.most_trips_unmarked(loop);
    const std::optional<TripBound> trips = bound_trips(loop, std::max(most_trips, 1U));
    if (!trips) return false;
    const bool is_free = shrinks(loop, *trips);
    if ((!is_free && most_trips == 0) || !copier.can_copy(loop, *trips)) return false;
    const Verdict verdict = is_free     ? Verdict::Unroll
                            : is_marked ? judge_marked(loop, *trips, forecast)
                                        : judge_unmarked(loop, *trips, forecast);
    if (verdict == Verdict::Unroll) copier.add(loop, *trips);
    return verdict != Verdict::Keep;
  });
  return copier.commit();
}

LoopUnroller::Verdict LoopUnroller::judge_marked(const Loop& loop, TripBound trips,
                                                 UnrollForecast& forecast) {
  if (trips.stays > kMaxUnrolledTrips) {
    refuse_unrolling(loop, kMaxUnrolledTrips, "trips");
    return Verdict::Keep;
  }
  if (uint64_t{loop.size(kMaxUnrolledSize / trips.stays)} * trips.stays > kMaxUnrolledSize) {
    refuse_unrolling(loop, kMaxUnrolledSize, "instructions");
    return Verdict::Keep;
  }
  if (unrolling_ != Unrolling::Marked) {
    const UnrollOutcome outcome = forecast.of(loop, trips);
    const uint64_t growth = uint64_t{outcome.trip_size} * (trips.stays - 1);
    if (outcome.gain == Gain::None && growth > kShortGrowth) return Verdict::Keep;
    if (unrolling_ == Unrolling::Gainful && outcome.gain != Gain::None) {
      // Half of a nest would make the code long and still leave its indexes variable.
      Budget& budget = budgets(loop.header.module()).growth;
      if (!budget.allows(growth * repeats_by_outer_loops(loop, forecast))) {
        refuse_unrolling(loop, budget.limit, "more instructions in this module");
        return Verdict::KeepWholeNest;
      }
      budget.spent += growth;
    }
  }
  return spend_on_copies(loop, trips.stays) ? Verdict::Unroll : Verdict::Keep;
}

LoopUnroller::Verdict LoopUnroller::judge_unmarked(const Loop& loop, TripBound trips,
                                                   UnrollForecast& forecast) {
  if (trips.stays > kMaxUnrolledTrips) return Verdict::Keep;
  const bool is_needed =
      unrolling_ == Unrolling::Legalizing && forecast.of(loop, trips).gain == Gain::LocalResource;
  const bool is_wanted = is_needed || forecast.fills_in_vain(loop, trips);
  return is_wanted && spend_on_copies(loop, trips.stays) ? Verdict::Unroll : Verdict::Keep;
}

bool LoopUnroller::spend_on_copies(const Loop& loop, uint64_t copies) {
  Budget& budget = budgets(loop.header.module()).copies;
  uint64_t size = 0;
  for (const Block block : loop.blocks) size += copy_cost(block);
  if (!budget.allows(size * copies))
    return refuse_unrolling(loop, budget.limit, "copied instructions in this module");
  budget.spent += size * copies;
  return true;
}

// Most modules never ask, and so are never measured.
LoopUnroller::Budgets& LoopUnroller::budgets(Module& module) {
  if (!budgets_) {
    budgets_ = {.copies = {kMaxCopies}, .growth = {2048 + 6 * code_size(module)}};
  }
  return *budgets_;
}

}  // namespace spur::passes
