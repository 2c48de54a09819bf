// The ranges of the values that a loop carries from trip to trip.
#include <array>
#include <utility>

#include "analysis/scalar_evolution.hpp"
#include "analysis/value_ranges.hpp"

namespace spur::ir {
namespace {

constexpr uint32_t kMaxGuesses = 4;
constexpr uint32_t kMaxUsesSearched = 16;
constexpr uint32_t kMaxPhisSearched = 8;

// It leaves out at least half of all values.
bool is_bounded(const IntRange& range) {
  return range.span(Order::Signed) <= low_bits(range.width() - 1);
}

IntRange combined(Op op, const IntRange& left, const IntRange& right) {
  return range_of_operation(op, left.width(), std::array{left, right});
}

IntRange multiple(const IntRange& range, uint64_t factor) {
  return combined(Op::IMul, range, IntRange::exactly(range.width(), factor));
}

// A counter that is tested for equality is likely to stop at that value.
Inst likely_limit(Phi counter) {
  uint32_t seen = 0;
  for (const Use use : counter.uses()) {
    const Inst user = use.user();
    if (user.is(Op::IEqual, Op::INotEqual) && Binary(user).right().is_constant())
      return Binary(user).right();
    if (++seen == kMaxUsesSearched) break;
  }
  return {};
}

}  // namespace

IntRange ValueRanges::in_second_trip(Inst value, Block block, Phi counter) {
  steps_left_ = kStepsPerQuestion;
  const IntRange initial = of_inputs(counter, 0, false);
  const uint32_t known = loop_phi_ordinal_[counter];
  const uint32_t index = add_loop_phi(counter);
  is_guessing_ = true;
  loop_phis_[index].range = initial;
  steps_left_ = kStepsPerQuestion;
  loop_phis_[index].range = of_inputs(counter, 0, true);
  const IntRange range = of(value, 0, block);
  is_guessing_ = false;
  loop_phi_ordinal_.set(counter, known);
  return range;
}

uint32_t ValueRanges::add_loop_phi(Phi phi) {
  loop_phis_.push_back({IntRange::any(width_of(phi.type()))});
  loop_phi_ordinal_.set(phi, loop_phis_.size());
  return loop_phis_.size() - 1;
}

// Guesses a range, and keeps it if a trip that starts inside it also ends inside it. Nothing else
// may be remembered while a guess is on trial.
IntRange ValueRanges::of_loop_phi(Phi phi) {
  if (const uint32_t known = loop_phi_ordinal_[phi]) return loop_phis_[known - 1].range;
  const IntRange any = IntRange::any(width_of(phi.type()));
  const std::span<const Block> sources = cfg_.predecessors(phi.block());
  if (is_guessing_ || phi.type().is_vector() || sources.size() != 2 ||
      !cfg_.dominates(phi.block(), sources[0]))
    return any;
  const uint32_t index = add_loop_phi(phi);
  const uint32_t steps_left = std::exchange(steps_left_, kStepsPerQuestion);
  const IntRange initial = of_inputs(phi, 0, false);

  IntRange proved = any;
  IntRange guess = initial;
  if (const Inst limit = likely_limit(phi)) guess = guess.united_with(find(limit, 0, 0));
  is_guessing_ = true;
  for (uint32_t round = 0; round <= kMaxGuesses && !guess.is_any(); ++round) {
    loop_phis_[index].range = guess;
    steps_left_ = kStepsPerQuestion;
    const IntRange next = of_inputs(phi, 0, true);
    if (guess.contains(next)) {
      proved = initial.united_with(next);
      break;
    }
    // A guess can fail by being too wide, if that lets a sum wrap around.
    const IntRange narrowed = guess.where(kEquals, initial.united_with(next));
    guess = round != 1 || narrowed.contains(guess) ? guess.widened_by(next) : narrowed;
    // A counter that is halved loses its low zeros only one at a time.
    if (round + 1 == kMaxGuesses) guess = guess.without_gaps();
  }
  is_guessing_ = false;
  loop_phis_[index].range = proved;
  if (!is_bounded(proved) && is_bounded(initial)) loop_phis_[index].lead = find_lead(phi, initial);
  steps_left_ = steps_left;
  return proved;
}

// Two counters of one loop keep in step, even where they wrap around.
ValueRanges::Lead ValueRanges::find_lead(Phi phi, const IntRange& initial) {
  const uint32_t width = initial.width();
  uint32_t seen = 0;
  for (const Phi other : phi.block().phis()) {
    if (++seen > kMaxPhisSearched) break;
    const int64_t direction = other != phi && width_of(other.type()) == width ? step_of(other) : 0;
    if (!one_of(direction, 1, -1)) continue;
    const uint64_t factor = static_cast<uint64_t>(step_of(phi)) * direction;
    if (factor == 0) break;
    if (!is_bounded(of_loop_phi(other))) continue;
    steps_left_ = kStepsPerQuestion;
    const IntRange offset = multiple(of_inputs(other, 0, false), factor);
    return {other.handle(), factor, combined(Op::ISub, initial, offset)};
  }
  return {};
}

IntRange ValueRanges::following(Phi phi, IntRange range, Context context) {
  const uint32_t known = is_guessing_ ? 0 : loop_phi_ordinal_[phi];
  if (known == 0 || loop_phis_[known - 1].lead.leader == 0) return range;
  const Lead lead = loop_phis_[known - 1].lead;
  const IntRange scaled = multiple(find(module_.at(lead.leader), 0, context), lead.factor);
  return range.where(kEquals, combined(Op::IAdd, lead.origin, scaled));
}

}  // namespace spur::ir
