#include "analysis/scalar_evolution.hpp"

#include <algorithm>

namespace spur::ir {
namespace {

int64_t multiply_add(int64_t sum, int64_t a, int64_t b, uint32_t width) {
  return sign_extend(uint64_t(sum) + uint64_t(a) * uint64_t(b), width);
}

Affine symbol(Inst value, uint32_t width) { return {width, 0, {{value, 1}}}; }

Affine scaled(const Affine& value, int64_t scale) {
  Affine product{value.width};
  product.add(value, scale);
  return product;
}

class Expander {
 public:
  Affine expand(Inst value) {
    const uint32_t width = value.type().width();
    if (value.is_constant()) return {width, sign_extend(Constant(value).bits(), width)};
    // A relaxed result may have been cut to 16 bits.
    const bool may_expand = fuel_ > 0 && !value.has(Trait::RelaxedPrecision);
    if (!may_expand) return symbol(value, width);
    --fuel_;
    return expand_operation(value).value_or(symbol(value, width));
  }

 private:
  std::optional<Affine> expand_operation(Inst value) {
    switch (value.op()) {
      case Op::IAdd:
      case Op::ISub: {
        Affine sum = expand(Binary(value).left());
        sum.add(expand(Binary(value).right()), value.is(Op::IAdd) ? 1 : -1);
        return sum;
      }
      case Op::IMul: {
        const Affine left = expand(Binary(value).left());
        const Affine right = expand(Binary(value).right());
        if (left.terms.empty()) return scaled(right, left.constant);
        if (right.terms.empty()) return scaled(left, right.constant);
        return std::nullopt;
      }
      case Op::ShiftLeftLogical: {
        const std::optional<uint32_t> shift = index_value(Binary(value).right());
        if (!shift || *shift >= value.type().width()) return std::nullopt;
        return scaled(expand(Binary(value).left()), static_cast<int64_t>(uint64_t{1} << *shift));
      }
      case Op::SNegate: return scaled(expand(Unary(value).input()), -1);
      case Op::Bitcast:
      case Op::CopyObject:
        if (!Unary(value).input().type().is_int()) return std::nullopt;
        return expand(Unary(value).input());
      case Op::Phi: return expand_counter(Phi(value));
      default: return std::nullopt;
    }
  }

  // Only the input from the back edge can depend on the phi itself.
  std::optional<Affine> expand_counter(Phi phi) {
    if (is_finding_step_ || !phi.block().is_loop_header() || phi.input_count() != 2)
      return std::nullopt;
    for (const uint32_t back : {1U, 0U}) {
      is_finding_step_ = true;
      Affine step = expand(phi.value(back));
      is_finding_step_ = false;
      if (step.take(phi) != 1 || !step.terms.empty()) continue;
      Affine counter = expand(phi.value(1 - back));
      counter.add(symbol(phi.block(), counter.width), step.constant);
      return counter;
    }
    return std::nullopt;
  }

  uint32_t fuel_ = 32;
  bool is_finding_step_ = false;
};

// One side of a comparison, as the exact number that the comparison sees.
struct Line {
  int64_t start;
  int64_t step;
  int64_t trips_before_wrap;
};

constexpr int64_t kLongest = int64_t{1} << 32;

std::optional<Line> line_of(Inst value, const Loop& loop, bool is_signed) {
  if (!has_evolution(value)) return std::nullopt;
  Affine form = evolution_of(value);
  const int64_t step = form.take(loop.header);
  if (!form.terms.empty() || form.width > 32) return std::nullopt;
  const int64_t span = int64_t{1} << form.width;
  const int64_t lowest = is_signed ? -span / 2 : 0;
  const int64_t start = form.constant < lowest ? form.constant + span : form.constant;
  if (step == 0) return Line{start, 0, kLongest};
  const int64_t limit = step > 0 ? lowest + span - 1 : lowest;
  return Line{start, step, (limit - start) / step + 1};
}

bool is_comparison(Inst inst) {
  return raw(inst.op()) >= raw(Op::IEqual) && raw(inst.op()) <= raw(Op::SLessThanEqual) &&
         has_evolution(Unary(inst).input());
}

// In each trip the left side exceeds the right by `gap + trip * step`.
std::optional<Phases> phases_of_equality(int64_t gap, int64_t step, bool is_equal) {
  if (gap == 0) return Phases{is_equal, 1, kLongest};
  if (gap % step != 0 || -gap / step < 0) return std::nullopt;
  return Phases{!is_equal, -gap / step, 1};
}

// For the condition that the same difference is negative.
std::optional<Phases> phases_of_order(int64_t gap, int64_t step) {
  if (gap < 0 && step > 0) return Phases{true, (step - 1 - gap) / step, kLongest};
  if (gap >= 0 && step < 0) return Phases{false, gap / -step + 1, kLongest};
  return std::nullopt;
}

std::optional<Phases> phases_of_gap(Op op, int64_t gap, int64_t step) {
  switch (op) {
    case Op::IEqual:
    case Op::INotEqual: return phases_of_equality(gap, step, op == Op::IEqual);
    case Op::SLessThan:
    case Op::ULessThan: return phases_of_order(gap, step);
    case Op::SLessThanEqual:
    case Op::ULessThanEqual: return phases_of_order(gap - 1, step);
    case Op::SGreaterThan:
    case Op::UGreaterThan: return phases_of_order(-gap, -step);
    default: return phases_of_order(-gap - 1, -step);
  }
}

std::optional<Phases> phases_as_read(Inst condition, const Loop& loop, bool is_signed) {
  const std::optional<Line> left = line_of(Binary(condition).left(), loop, is_signed);
  const std::optional<Line> right = line_of(Binary(condition).right(), loop, is_signed);
  if (!left || !right || left->step == right->step) return std::nullopt;
  std::optional<Phases> phases =
      phases_of_gap(condition.op(), left->start - right->start, left->step - right->step);
  const int64_t horizon = std::min(left->trips_before_wrap, right->trips_before_wrap);
  if (!phases || phases->length >= horizon) return std::nullopt;
  phases->next_length = std::min(phases->next_length, horizon - phases->length);
  return phases;
}

// Splits an operand of the loop's test into its step and an invariant start.
std::optional<std::pair<int64_t, Affine>> counter_of(Inst value, const Loop& loop) {
  Affine start = evolution_of(value);
  const int64_t step = start.take(loop.header);
  if (!start.is_invariant_in(loop)) return std::nullopt;
  return std::pair(step, start);
}

}  // namespace

bool Affine::operator==(const Affine& other) const {
  return width == other.width && constant == other.constant &&
         std::ranges::equal(terms, other.terms);
}

void Affine::add(const Affine& other, int64_t scale) {
  constant = multiply_add(constant, other.constant, scale, width);
  for (const Term& term : other.terms) {
    const int64_t factor = multiply_add(take(term.symbol), term.factor, scale, width);
    if (factor != 0) terms.push_back({term.symbol, factor});
  }
  std::ranges::sort(terms, {}, [](const Term& term) { return term.symbol.handle(); });
}

int64_t Affine::take(Inst symbol) {
  Term* const found = std::ranges::find(terms, symbol, &Term::symbol);
  if (found == terms.end()) return 0;
  std::rotate(found, found + 1, terms.end());
  return terms.pop().factor;
}

bool Affine::is_invariant_in(const Loop& loop) const {
  return std::ranges::none_of(terms, [&](const Term& term) {
    if (term.symbol.is(Op::Label)) return loop.contains(Block(term.symbol));
    return term.symbol.is_undef() || loop.defines(term.symbol);
  });
}

Affine evolution_of(Inst value) { return Expander().expand(value); }

std::optional<Phases> phases_of(Inst condition, const Loop& loop) {
  if (!is_comparison(condition)) return std::nullopt;
  if (condition.is(Op::IEqual, Op::INotEqual)) {
    // Either reading is right until it wraps.
    const std::optional<Phases> phases = phases_as_read(condition, loop, false);
    const std::optional<Phases> other = phases_as_read(condition, loop, true);
    return !phases || (other && other->next_length > phases->next_length) ? other : phases;
  }
  return phases_as_read(
      condition, loop,
      !condition.is(Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan, Op::UGreaterThanEqual));
}

std::optional<int64_t> constant_trips(const Loop& loop, LoopTest test) {
  const std::optional<Phases> phases = phases_of(test.condition(), loop);
  if (!phases) return std::nullopt;
  return phases->initial == test.leaves_on_true ? 0 : phases->length;
}

std::optional<int64_t> runs_of(Block block, const Loop& loop) {
  const std::optional<LoopTest> exit = loop.only_exit();
  if (!exit || !loop.cfg.dominates(block, loop.latch)) return std::nullopt;
  const std::optional<int64_t> stays = constant_trips(loop, *exit);
  return stays && loop.cfg.dominates(block, exit->block) ? *stays + 1 : stays;
}

int64_t most_trips(const Loop& loop, LoopTest test) {
  if (const std::optional<int64_t> trips = constant_trips(loop, test)) return *trips;
  const Inst condition = test.condition();
  if (!is_comparison(condition) || Binary(condition).left().type().width() > 32) return INT64_MAX;
  const auto left = counter_of(Binary(condition).left(), loop);
  const auto right = counter_of(Binary(condition).right(), loop);
  if (!left || !right) return INT64_MAX;
  const auto& [step, start] = *left;
  const bool counts_up = condition.is(Op::SLessThan, Op::ULessThan) && !test.leaves_on_true &&
                         step == 1 && right->first == 0 && start.terms.empty();
  const int64_t span = int64_t{1} << start.width;
  // A test of counters repeats itself once they have all wrapped around.
  if (!counts_up) return span;
  if (condition.is(Op::SLessThan)) return span / 2 - 1 - start.constant;
  return span - 1 - (start.constant & (span - 1));
}

bool have_equal_trips(const Loop& first, const Loop& second) {
  const std::optional<LoopTest> first_test = first.leading_test();
  const std::optional<LoopTest> second_test = second.leading_test();
  if (!first_test || !second_test) return false;
  if (const std::optional<int64_t> trips = constant_trips(first, *first_test))
    return trips == constant_trips(second, *second_test);
  const Inst a = first_test->condition();
  const Inst b = second_test->condition();
  const auto sides_agree = [&](uint32_t side) {
    const auto counter = counter_of(a.operand(side), first);
    return counter && counter == counter_of(b.operand(side), second);
  };
  return is_comparison(a) && is_comparison(b) && a.op() == b.op() &&
         first_test->leaves_on_true == second_test->leaves_on_true && sides_agree(0) &&
         sides_agree(1);
}

}  // namespace spur::ir
