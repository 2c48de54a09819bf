#include "analysis/value_ranges.hpp"

#include <algorithm>
#include <utility>

namespace spur::ir {
namespace {

// What lies beyond these may have any value.
constexpr uint32_t kDepthPerQuestion = 12;
// How many operations a test's knowledge is carried through, where they stand before the test.
constexpr uint32_t kReachOfGuards = 3;
constexpr uint32_t kMaxGuardsSearched = 48;
constexpr uint32_t kMaxPhiInputs = 8;

// A device may keep only 16 bits of a relaxed value, and extend them either way.
bool survives_relaxing(const IntRange& range) {
  return range.greatest(Order::Unsigned) <= INT16_MAX;
}

}  // namespace

ValueRanges::ValueRanges(const Cfg& cfg, BuiltInRanges& built_ins)
    : cfg_(cfg),
      module_(cfg.function().module()),
      built_ins_(built_ins),
      contexts_(cfg.size(), 0),
      guarded_(module_),
      loop_phi_ordinal_(module_),
      defined_ordinal_(module_) {
  for (const Block block : cfg.dominator_order().subspan(1)) {
    const std::span<const Block> sources = cfg.predecessors(block);
    const bool has_one_entrance =
        sources.size() == 1 || (sources.size() == 2 && cfg.dominates(block, sources[0]));
    const Block dominator = cfg.immediate_dominator(block);
    contexts_[Cfg::index(block)] =
        has_one_entrance ? along_edge(dominator, block) : context_of(dominator);
  }
}

uint32_t ValueRanges::width_of(Type type) {
  if (type.is_vector()) type = type.lane_type();
  if (!type.is_int()) return type.is_bool() ? 1 : 0;
  const uint32_t width = type.width();
  return width <= 64 ? width : 0;
}

// Signedness is no part of a value's bits.
Inst ValueRanges::without_cast(Inst value) {
  if (!value.is(Op::Bitcast) || value.has(Trait::RelaxedPrecision)) return value;
  const Type source = Unary(value).input().type().lane_type();
  const bool keeps_lanes = source.is_int() && source.width() == value.type().lane_type().width();
  return keeps_lanes ? Unary(value).input() : value;
}

IntRange ValueRanges::of(Inst value, uint32_t lane, Block block) {
  steps_left_ = kStepsPerQuestion;
  return find(value, lane, context_of(block));
}

uint8_t ValueRanges::compare(Inst left, Inst right, uint32_t lane, Order order, Block block) {
  steps_left_ = kStepsPerQuestion;
  return outcomes(left, right, lane, order, context_of(block));
}

bool ValueRanges::knows_more_at(Block block, Inst value) const {
  return context_of(block) != home_of(value);
}

ValueRanges::Context ValueRanges::home_of(Inst value) const {
  return value.is_global() || value.is(Op::FunctionParameter) ? 0 : context_of(value.block());
}

// Turns each guard so that `value` is on its left.
template <typename Visit>
void ValueRanges::for_each_guard(Inst value, Context context, Visit&& visit) {
  if (context == 0 || !guarded_.contains(value)) return;
  for (uint32_t searched = 0; context != 0 && searched < kMaxGuardsSearched; ++searched) {
    Guard guard = guards_[context - 1];
    context = guard.outer;
    if (guard.right == value.handle()) {
      std::swap(guard.left, guard.right);
      guard.relation = guard.relation.swapped();
    }
    if (guard.left == value.handle() && !module_.at(guard.right).is_erased()) visit(guard);
  }
}

IntRange ValueRanges::find(Inst value, uint32_t lane, Context context) {
  const uint32_t width = width_of(value.type());
  SPUR_ASSERT(width != 0);
  if (const auto constant = value.as<Constant>()) {
    const Inst scalar = value.type().is_vector() ? constant.element(lane) : value;
    return scalar && scalar.is_constant() ? IntRange::exactly(width, Constant(scalar).bits())
                                          : IntRange::any(width);
  }
  const uint32_t own_lane = value.type().is_vector() ? lane : 0;
  const bool is_as_defined =
      !is_guessing_ && own_lane < kDefinedLanes &&
      (context == home_of(value) || !rests_on_guarded(value, kReachOfGuards));
  const uint32_t lanes = is_as_defined ? defined_ordinal_[value] : 0;
  const uint32_t known = lanes != 0 ? defined_lanes_[lanes - 1][own_lane] : 0;
  if (steps_left_ == 0 || depth_ == kDepthPerQuestion)
    return known != 0 ? defined_ranges_[known - 1] : IntRange::any(width);
  --steps_left_;
  ++depth_;
  IntRange range = known != 0      ? defined_ranges_[known - 1]
                   : is_as_defined ? define(value, width, own_lane)
                                   : derive(value, width, lane, context);
  for_each_guard(value, context, [&](const Guard& guard) {
    const IntRange other = by_later_guards(right_of(guard, width, lane), guard, lane, context);
    if (other.width() == width) range = range.where(guard.relation, other);
  });
  if (const auto phi = value.as<Phi>()) range = following(phi, range, context);
  --depth_;
  return range;
}

// As it was known when the test was made.
IntRange ValueRanges::right_of(const Guard& guard, uint32_t width, uint32_t lane) {
  return guard.right != 0 ? find(module_.at(guard.right), lane, guard.outer)
                          : IntRange::any(width).with_bits(~guard.bits & guard.mask, guard.bits);
}

// Narrows the range of the guard's right side, so that `p < q && q < 10` bounds `p`.
IntRange ValueRanges::by_later_guards(IntRange range, const Guard& guard, uint32_t lane,
                                      Context context) {
  const Inst right = module_.at(guard.right);
  if (steps_left_ == 0 || right.is_constant()) return range;
  for_each_guard(right, context, [&](const Guard& later) {
    if (later.outer <= guard.outer || steps_left_ == 0) return;
    --steps_left_;
    const IntRange other = right_of(later, range.width(), lane);
    if (other.width() == range.width()) range = range.where(later.relation, other);
  });
  return range;
}

// A phi's range and a load's are the same in every context.
bool ValueRanges::rests_on_guarded(Inst value, uint32_t reach) const {
  if (value.is(Op::Phi, Op::Load) || value.operand_count() > kMaxPhiInputs) return false;
  return std::ranges::any_of(value.slots(), [&](const Slot& slot) {
    const Inst operand = value.at(slot.user != 0 ? slot.value : 0);
    return !operand.has(Trait::Untracked) &&
           (guarded_.contains(operand) || (reach > 1 && rests_on_guarded(operand, reach - 1)));
  });
}

// Each lane is defined once, so it may take steps of its own.
IntRange ValueRanges::define(Inst value, uint32_t width, uint32_t lane) {
  const uint32_t steps_left = std::exchange(steps_left_, kStepsPerQuestion);
  const IntRange range = derive(value, width, lane, home_of(value));
  steps_left_ = steps_left;
  defined_ranges_.push_back(range);
  if (defined_ordinal_[value] == 0) {
    defined_lanes_.push_back({});
    defined_ordinal_.set(value, defined_lanes_.size());
  }
  defined_lanes_[defined_ordinal_[value] - 1][lane] = defined_ranges_.size();
  return range;
}

IntRange ValueRanges::derive(Inst value, uint32_t width, uint32_t lane, Context context) {
  const IntRange range = of_result(value, width, lane, context);
  const bool may_be_cut = value.has(Trait::RelaxedPrecision) && !survives_relaxing(range);
  return may_be_cut ? IntRange::any(width) : range;
}

IntRange ValueRanges::of_result(Inst value, uint32_t width, uint32_t lane, Context context) {
  switch (value.op()) {
    case Op::Load: {
      const uint64_t greatest = built_ins_.greatest(Load(value), lane);
      return greatest < low_bits(width) ? IntRange::between(width, Order::Unsigned, 0, greatest)
                                        : IntRange::any(width);
    }
    case Op::Phi:
      if (Phi(value).input_count() > kMaxPhiInputs) return IntRange::any(width);
      return cfg_.has_back_edge(value.block()) ? of_loop_phi(Phi(value))
                                               : of_inputs(Phi(value), lane, false);
    case Op::Select: return of_select(Select(value), lane, context);
    case Op::Bitcast:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::CompositeConstruct:
    case Op::VectorShuffle: return of_moved_lane(value, lane, context);
    default: return of_operation(value, width, lane, context);
  }
}

IntRange ValueRanges::of_operation(Inst value, uint32_t width, uint32_t lane, Context context) {
  if (const std::optional<Relation> relation = Relation::of(value.op())) {
    const uint8_t possible =
        outcomes(Binary(value).left(), Binary(value).right(), lane, relation->order, context);
    if ((possible & ~relation->outcomes) == 0) return IntRange::exactly(width, 1);
    return (possible & relation->outcomes) == 0 ? IntRange::exactly(width, 0)
                                                : IntRange::any(width);
  }
  const uint32_t count = ranged_operand_count(value.op());
  // A kernel's conversion may saturate.
  const bool is_modified =
      value.is(Op::UConvert, Op::SConvert) && value.has(Trait::OtherDecoration);
  if (count == 0 || is_modified) return IntRange::any(width);
  IntRange operands[3];
  for (uint32_t i = 0; i < count; ++i) {
    if (!applies_to(value.operand(i).type())) return IntRange::any(width);
    operands[i] = find(value.operand(i), lane, context);
    if (value.has(Trait::RelaxedPrecision) && !survives_relaxing(operands[i]))
      operands[i] = IntRange::any(operands[i].width());
    if (value.is(Op::IAdd, Op::ISub, Op::BitwiseXor) && operands[i].is_any())
      return IntRange::any(width);
  }
  return range_of_operation(value.op(), width, {operands, count});
}

IntRange ValueRanges::of_moved_lane(Inst value, uint32_t lane, Context context) {
  Inst source;
  if (value.is(Op::Bitcast)) {
    if (without_cast(value) != value) source = without_cast(value);
  } else if (const auto extract = value.as<Extract>()) {
    if (extract.composite().type().is_vector() && extract.index_count() == 1) {
      source = extract.composite();
      lane = extract.index(0);
    }
  } else if (const auto insert = value.as<Insert>()) {
    source = insert.index(0) == lane ? insert.object() : insert.composite();
  } else if (const auto shuffle = value.as<Shuffle>()) {
    lane = shuffle.selector(lane);
    const Type first = shuffle.first().type();
    if (first.is_vector()) source = lane < first.lanes() ? shuffle.first() : shuffle.second();
    if (lane >= first.lanes()) lane -= first.lanes();
  } else {
    for (uint32_t i = 0; i < value.operand_count() && !source; ++i) {
      const Type part = value.operand(i).type();
      if (lane < part.lanes() || part.has_unknown_lanes()) {
        source = value.operand(i);
      } else {
        lane -= part.lanes();
      }
    }
  }
  const uint32_t width = width_of(value.type());
  const bool is_found = source && width_of(source.type()) == width &&
                        (!source.type().is_vector() || lane < source.type().lanes());
  return is_found ? find(source, lane, context) : IntRange::any(width);
}

IntRange ValueRanges::of_select(Select select, uint32_t lane, Context context) {
  const Inst condition = select.condition();
  const uint32_t guard_count = guards_.size();
  const auto arm = [&](bool side) {
    return find(side ? select.if_true() : select.if_false(), lane,
                condition.type().is_bool() ? assuming(condition, side, context) : context);
  };
  const IntRange if_true = arm(true);
  const IntRange range = if_true.is_any() ? if_true : if_true.united_with(arm(false));
  guards_.resize(guard_count);
  return range;
}

// An input may be of an earlier trip of a loop, so only what was known on its edge applies to it.
IntRange ValueRanges::of_inputs(Phi phi, uint32_t lane, bool back_edges) {
  const uint32_t guard_count = guards_.size();
  std::optional<IntRange> range;
  for (uint32_t input = 0; input < phi.input_count(); ++input) {
    const Block source = phi.predecessor(input);
    if (!cfg_.is_reachable(source) || Cfg::is_back_edge(source, phi.block()) != back_edges)
      continue;
    const IntRange more = find(phi.value(input), lane, along_edge(source, phi.block()));
    range = range ? range->united_with(more) : more;
    if (range->is_any()) break;
  }
  guards_.resize(guard_count);
  return range.value_or(IntRange::any(width_of(phi.type())));
}

uint8_t ValueRanges::outcomes(Inst left, Inst right, uint32_t lane, Order order, Context context) {
  if (!applies_to(left.type()) || width_of(left.type()) != width_of(right.type()))
    return Relation::kAny;
  const IntRange first = find(left, lane, context);
  const bool is_open = first.is_any() && !right.is_constant();
  uint8_t possible =
      is_open ? Relation::kAny : first.compared_with(find(right, lane, context), order);
  if (context == 0) return possible;
  if (is_at_most(left, right, lane, order, context)) possible &= ~Relation::kGreater;
  if (is_at_most(right, left, lane, order, context)) possible &= ~Relation::kLess;
  return possible & tested_outcomes(left, right, order, context);
}

// What tests of the one against the other have left possible.
uint8_t ValueRanges::tested_outcomes(Inst left, Inst right, Order order, Context context) {
  uint8_t possible = Relation::kAny;
  for_each_guard(without_cast(left), context, [&](const Guard& guard) {
    const bool is_its_number = guard.right == 0 && guard.mask == UINT64_MAX &&
                               right.is(Op::Constant) && Constant(right).bits() == guard.bits;
    if (is_its_number || guard.right == without_cast(right).handle())
      possible &= guard.relation.outcomes_in(order);
  });
  return possible;
}

// `x`, if that lane of `value` is `x + step`.
Inst ValueRanges::before_step(Inst value, int step, uint32_t lane) {
  const Binary sum(without_cast(value));
  if (!sum.is(Op::IAdd, Op::ISub) || sum.has(Trait::RelaxedPrecision) || !sum.right().is_constant())
    return {};
  const Inst term = sum.type().is_vector() ? Constant(sum.right()).element(lane) : sum.right();
  const bool is_step =
      term.is(Op::Constant) &&
      sign_extend(Constant(term).bits(), term.type().width()) == (sum.is(Op::IAdd) ? step : -step);
  return is_step ? sum.left() : Inst();
}

// After `i < n`, neither `i + 1` nor `n - 1` wraps around, and so `i + 1 <= n` and `i <= n - 1`.
bool ValueRanges::is_at_most(Inst left, Inst right, uint32_t lane, Order order, Context context) {
  const auto is_less = [&](Inst lower, Inst upper) {
    return lower && upper && tested_outcomes(lower, upper, order, context) == Relation::kLess;
  };
  return is_less(before_step(left, 1, lane), right) || is_less(left, before_step(right, -1, lane));
}

}  // namespace spur::ir
