#include "analysis/trip_count.hpp"

#include "ir/more_ops.hpp"
#include "semantics/operations/lanes.hpp"

namespace spur::ir {
namespace {

// The few instructions that a test depends on, with their values in the current trip.
class CounterMachine {
 public:
  CounterMachine(Block header, Block latch) : header_(header), latch_(latch) {}

  // False if the condition depends on anything but constants and the header's phis.
  bool compile(Inst condition) {
    condition_ = add(condition, 0);
    // The list grows as it is read.
    for (uint32_t i = 0; i < steps_.size() && !failed_; ++i) {
      if (!steps_[i].inst.is(Op::Phi)) continue;
      const uint32_t next = add(Phi(steps_[i].inst).value_from(latch_), 0);
      steps_[i].left = next;
    }
    return !failed_;
  }

  // How many trips pass before the condition is `wanted`, or one more than `limit`.
  std::optional<uint32_t> trips_until(bool wanted, uint32_t limit) {
    for (uint32_t trips = 0; trips <= limit; ++trips) {
      const std::optional<bool> condition = run_trip();
      if (!condition) return std::nullopt;
      if (*condition == wanted) return trips;
      if (steps_[condition_].inst.is_constant()) return std::nullopt;
    }
    return limit + 1;
  }

 private:
  // Computes this trip's values, moves on to the next, and returns the condition.
  std::optional<bool> run_trip() {
    for (Step& step : steps_) {
      if (step.inst.is(Op::Phi) || step.inst.is_constant()) continue;
      const std::optional<uint64_t> result = compute(step);
      if (!result) return std::nullopt;
      step.value = *result;
    }
    const bool condition = steps_[condition_].value != 0;
    Vec<uint64_t, kMaxSteps> next;
    for (const Step& step : steps_)
      next.push_back(step.inst.is(Op::Phi) ? steps_[step.left].value : step.value);
    for (uint32_t i = 0; i < steps_.size(); ++i) steps_[i].value = next[i];
    return condition;
  }

  static constexpr uint32_t kMaxSteps = 24;

  struct Step {
    Inst inst;
    uint32_t left = 0;
    uint32_t right = 0;
    uint64_t value = 0;
  };

  uint32_t give_up() {
    failed_ = true;
    return 0;
  }

  uint32_t add(Inst inst, uint32_t depth) {
    for (uint32_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].inst == inst) return i;
    }
    if (!inst || failed_ || depth + steps_.size() >= kMaxSteps ||
        !(inst.type().is_int() || inst.type().is_bool()))
      return give_up();
    Step step{inst};
    if (inst.is_constant()) {
      step.value = Constant(inst).bits();
    } else if (const auto phi = inst.as<Phi>()) {
      if (phi.block() != header_ || phi.input_count() != 2) return give_up();
      const Inst start = phi.value(phi.predecessor(0) == latch_ ? 1 : 0);
      if (!start.is_constant()) return give_up();
      step.value = Constant(start).bits();
    } else {
      const uint32_t count = inst.operand_count();
      if (!effects(inst.op()).is_pure() || inst.is_global() || count - 1 > 1 ||
          !inst.raw_operands()[0].is_id || !inst.is_id(count - 1))
        return give_up();
      step.left = add(Unary(inst).input(), depth + 1);
      step.right = add(inst.operand(count - 1), depth + 1);
    }
    steps_.push_back(step);
    return steps_.size() - 1;
  }

  std::optional<uint64_t> compute(const Step& step) const {
    const Step& left = steps_[step.left];
    const uint32_t width = left.inst.type().is_bool() ? 1 : left.inst.type().width();
    const uint64_t mask = low_bits(step.inst.type().width());
    if (step.inst.is(Op::Bitcast, Op::UConvert)) return left.value & mask;
    if (step.inst.is(Op::SConvert) && width <= 64) return sign_extend(left.value, width) & mask;
    return evaluate_integer(step.inst.op(), width, left.value, steps_[step.right].value).known();
  }

  Block header_;
  Block latch_;
  Vec<Step, kMaxSteps> steps_;
  uint32_t condition_ = 0;
  bool failed_ = false;
};

// Where `term` is the phi of `a && b` or `a || b`, and is `value` whenever `a` is: `a`.
Inst first_of_short_circuit(Inst term, bool value, const Cfg& cfg) {
  const auto phi = term.as<Phi>();
  const Block fork = phi ? cfg.header_merging_at(phi.block()) : Block();
  if (!fork || fork.is_loop_header()) return {};
  const Terminator branch = fork.terminator();
  if (!branch.is_conditional() || branch.arm(value) != phi.block()) return {};
  const Inst skipped = phi.value_from(fork);
  const bool is_same =
      skipped == branch.selector() || skipped.is(value ? Op::ConstantTrue : Op::ConstantFalse);
  return is_same ? branch.selector() : Inst();
}

}  // namespace

std::optional<TripBound> bound_trips(const Loop& loop, uint32_t limit) {
  constexpr uint32_t kMaxTerms = 8;
  std::optional<TripBound> lowest;
  uint32_t terms_counted = 0;
  for (const LoopTest test : loop.tests()) {
    const bool leaves_on_true = test.leaves_on_true;
    Vec<Inst> terms = {test.condition()};
    for (uint32_t i = 0; i < terms.size() && i < kMaxTerms && terms_counted < kMaxTerms; ++i) {
      const Inst term = terms[i];
      CounterMachine machine(loop.header, loop.latch);
      if (machine.compile(term)) {
        ++terms_counted;
        const std::optional<uint32_t> stays = machine.trips_until(leaves_on_true, limit);
        if (stays && (!lowest || *stays < lowest->stays)) lowest = {test, *stays, i == 0};
      } else if (const std::optional<Junction> junction = junction_of(term, !leaves_on_true)) {
        terms.push_back(junction->first);
        terms.push_back(junction->second);
      } else if (const Inst first = first_of_short_circuit(term, leaves_on_true, loop.cfg)) {
        terms.push_back(first);
      }
    }
  }
  return lowest;
}

}  // namespace spur::ir
