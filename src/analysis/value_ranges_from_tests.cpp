// What is known once a branch or a select has gone one way.
#include <algorithm>
#include <bit>

#include "analysis/value_ranges.hpp"
#include "ir/more_ops.hpp"

namespace spur::ir {
namespace {

constexpr uint32_t kMaxTermsOfTest = 8;
constexpr uint32_t kMaxCases = 64;

struct Cases {
  uint32_t least = UINT32_MAX;
  uint32_t greatest = 0;
};

// The bounds of the values of a 32-bit selector that lead to `target`.
Cases cases_of(Terminator branch, Block target) {
  Cases cases;
  for (uint32_t i = 2; i + 1 < branch.operand_count(); i += 2) {
    if (branch.operand(i + 1) == target)
      cases = {std::min(cases.least, branch.word(i)), std::max(cases.greatest, branch.word(i))};
  }
  return cases;
}

// The bits of its left operand that `value` is, or 0.
uint64_t selected_bits(Inst value) {
  if (!value.is(Op::BitwiseAnd, Op::UMod) || value.has(Trait::RelaxedPrecision) ||
      !Binary(value).right().is(Op::Constant))
    return 0;
  const uint64_t number = Constant(Binary(value).right()).bits();
  return value.is(Op::BitwiseAnd) ? number : std::has_single_bit(number) ? number - 1 : 0;
}

struct Term {
  Inst test;
  bool holds;
};

// Front ends spell `a && b` and `a || b` as a branch on `a` and a phi of both. Gives the input that
// is `b`, if the phi can only have the value `holds` by way of it, and then `a` has that value too.
std::optional<uint32_t> second_term(Phi phi, bool holds) {
  if (phi.input_count() != 2 || phi.block().is_loop_header()) return std::nullopt;
  for (const uint32_t first : {0U, 1U}) {
    const Block fork = phi.predecessor(first);
    const Terminator branch = fork.terminator();
    if (fork.merge().is(Op::SelectionMerge) && fork.merge_block() == phi.block() &&
        branch.is_conditional() && branch.selector() == phi.value(first) &&
        branch.arm(!holds) == phi.block() && branch.arm(holds) != phi.block())
      return 1 - first;
  }
  return std::nullopt;
}

}  // namespace

ValueRanges::Context ValueRanges::add_guard(Guard guard) {
  guarded_.insert(module_.at(guard.left));
  if (guard.right != 0) guarded_.insert(module_.at(guard.right));
  guards_.push_back(guard);
  return guards_.size();
}

ValueRanges::Context ValueRanges::assuming(Inst condition, bool holds, Context context) {
  Vec<Term, kMaxTermsOfTest + 2> terms = {{condition, holds}};
  for (uint32_t done = 0; done < terms.size() && done < kMaxTermsOfTest; ++done) {
    const auto [test, is_true] = terms[done];
    if (test.is_constant() || test.is_undef()) continue;
    context = add_guard({test.handle(), 0, is_true, kEquals, context});
    if (const std::optional<Relation> relation = Relation::of(test.op())) {
      if (test.has(Trait::RelaxedPrecision)) continue;
      context = add_guard({without_cast(Binary(test).left()).handle(),
                           without_cast(Binary(test).right()).handle(), 0,
                           is_true ? *relation : relation->negated(), context});
      context = assuming_operands(Binary(test), is_true ? *relation : relation->negated(), context);
      if (test.is(Op::IEqual, Op::INotEqual))
        context = assuming_bits(Binary(test), test.is(Op::IEqual) == is_true, context);
    } else if (test.is(Op::LogicalNot)) {
      terms.push_back({Unary(test).input(), !is_true});
    } else if (test.is(is_true ? Op::All : Op::Any)) {
      terms.push_back({Unary(test).input(), is_true});
    } else if (const std::optional<Junction> junction = junction_of(test, is_true)) {
      terms.push_back({junction->first, is_true});
      terms.push_back({junction->second, is_true});
    } else if (const auto phi = test.as<Phi>(); phi && module_.features.is_structured()) {
      if (const std::optional<uint32_t> second = second_term(phi, is_true)) {
        terms.push_back({phi.value(1 - *second), is_true});
        terms.push_back({phi.value(*second), is_true});
      }
    }
  }
  return context;
}

// A test of `x + 4` or of `max(x, y)` against a number also bounds the operands.
ValueRanges::Context ValueRanges::assuming_operands(Binary test, Relation relation,
                                                    Context context) {
  const Binary tested(without_cast(test.left()));
  const uint32_t width = width_of(tested.type());
  if (!test.right().is(Op::Constant) || width == 0 || ranged_operand_count(tested.op()) != 2 ||
      tested.has(Trait::RelaxedPrecision))
    return context;
  const IntRange result =
      IntRange::any(width).where(relation, IntRange::exactly(width, Constant(test.right()).bits()));
  const auto bound = [&](Inst operand, Inst other) {
    if (operand.is_constant()) return;
    const auto number =
        other.is(Op::Constant) ? std::optional(Constant(other).bits()) : std::nullopt;
    context = assuming_range(operand, range_of_left_operand(tested.op(), result, number), context);
  };
  bound(tested.left(), tested.right());
  if (effects(tested.op()).has(Effect::Commutative)) bound(tested.right(), tested.left());
  return context;
}

ValueRanges::Context ValueRanges::assuming_range(Inst value, const IntRange& range,
                                                 Context context) {
  const IntRange any = IntRange::any(range.width());
  const Order order = range.tighter_order();
  const Relation at_most{order, Relation::kLess | Relation::kEqual};
  const Handle bounded = without_cast(value).handle();
  if (range.least(order) != any.least(order))
    context = add_guard({bounded, 0, range.least(order), at_most.swapped(), context});
  if (range.greatest(order) != any.greatest(order))
    context = add_guard({bounded, 0, range.greatest(order), at_most, context});
  return context;
}

// A test of `x & mask` also says something about `x`.
ValueRanges::Context ValueRanges::assuming_bits(Binary test, bool is_equal, Context context) {
  const Inst masked = without_cast(test.left());
  const uint64_t mask = selected_bits(masked);
  if (mask == 0 || !test.right().is_constant()) return context;
  const uint64_t bits = Constant(test.right()).bits();
  if ((bits & ~mask) != 0 || !(is_equal || std::has_single_bit(mask))) return context;
  return add_guard({without_cast(Binary(masked).left()).handle(), 0, is_equal ? bits : bits ^ mask,
                    kEquals, context, mask});
}

ValueRanges::Context ValueRanges::along_edge(Block from, Block to) {
  const Terminator branch = from.terminator();
  const Context context = context_of(from);
  if (branch.is_conditional() && branch.if_true() != branch.if_false())
    return assuming(branch.selector(), branch.if_true() == to, context);
  const bool is_modelled = branch.is_switch() && branch.selector().type().width() == 32 &&
                           branch.operand_count() <= 2 * kMaxCases;
  if (!is_modelled) return context;
  if (branch.default_target() == to) return assuming_default(branch, context);
  const Cases cases = cases_of(branch, to);
  return assuming_range(branch.selector(),
                        IntRange::between(32, Order::Unsigned, cases.least, cases.greatest),
                        context);
}

// Guards are searched from the innermost, so the first case comes first. Cases that count up from
// the selector's least value then each raise it.
ValueRanges::Context ValueRanges::assuming_default(Terminator branch, Context context) {
  const Handle selector = without_cast(branch.selector()).handle();
  for (uint32_t end = std::min(branch.operand_count(), 2 + 2 * kMaxTermsOfTest); end > 2;
       end -= 2) {
    if (branch.operand(end - 1) != branch.default_target())
      context = add_guard({selector, 0, branch.word(end - 2), kEquals.negated(), context});
  }
  return context;
}

}  // namespace spur::ir
