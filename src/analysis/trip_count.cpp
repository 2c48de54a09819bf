#include "analysis/trip_count.hpp"

namespace spur::ir {
namespace {

// The few instructions that a test depends on, with their values in the current trip.
class CounterMachine {
 public:
  CounterMachine(Block header, Block latch, IntegerEvaluator evaluate)
      : header_(header), latch_(latch), evaluate_(evaluate) {}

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

 private:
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
      if (!effects(inst.op()).is_pure() || inst.is_global() || count - 1 > 1 || !inst.is_id(0) ||
          !inst.is_id(count - 1))
        return give_up();
      step.left = add(inst.operand(0), depth + 1);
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
    return evaluate_(step.inst.op(), width, left.value, steps_[step.right].value);
  }

  Block header_;
  Block latch_;
  IntegerEvaluator evaluate_;
  Vec<Step, kMaxSteps> steps_;
  uint32_t condition_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<TripCount> count_trips(Block header, const Cfg& cfg, uint32_t limit,
                                     IntegerEvaluator evaluate) {
  if (!cfg.has_back_edge(header)) return std::nullopt;
  const Block latch = cfg.predecessors(header).front();
  const Block merge = header.merge_block();
  const std::span<const Block> exits = cfg.predecessors(merge);
  std::optional<TripCount> too_many;
  for (size_t i = exits.size(); i-- > 0;) {
    const Block test = exits[i];
    const Terminator branch = test.terminator();
    const bool is_top_level = test == header || (cfg.construct(test) == header && !test.merge());
    if (!branch.is_conditional() || !is_top_level || !cfg.dominates(test, latch) ||
        branch.if_true() == branch.if_false())
      continue;
    CounterMachine machine(header, latch, evaluate);
    if (!machine.compile(branch.selector())) continue;
    for (uint32_t stays = 0; stays <= limit; ++stays) {
      const std::optional<bool> condition = machine.run_trip();
      if (!condition) break;
      if (*condition == (branch.if_true() == merge)) return TripCount{test, stays};
      if (stays == limit && !branch.selector().is_constant()) too_many = {test, limit + 1};
    }
  }
  return too_many;
}

}  // namespace spur::ir
