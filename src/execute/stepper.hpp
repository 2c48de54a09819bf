// Runs the steps of one invocation at a time.
#pragma once

#include "execute/side_effects.hpp"

namespace spur::execute {

class Stepper {
 public:
  Stepper(const Program& program, const Launch& launch, Memory& memory, SideEffects& effects,
          FloatUnit& floats)
      : program_(program), launch_(launch), memory_(memory), effects_(effects), floats_(floats) {}

  // Until it ends, or its next step is a collective one. Throws a Halt.
  void advance(Invocation& invocation);
  uint64_t steps() const { return steps_; }
  void spend(uint64_t steps) {
    steps_ += steps;
    if (steps_ > launch_.max_steps) throw Halt{Halt::Reason::OutOfSteps};
  }
  // What was required to be uniform so far need not be so for those that follow.
  void begin_workgroup() { uniform_values_.clear(); }

 private:
  const Step* run_until_waiting(Invocation& invocation, const Step*& step);
  uint64_t selector_of(Cell cell) const;
  uint32_t case_of(const Step& step, uint64_t selector) const;
  void find_position(Invocation& invocation, const Step& step) const;
  void require_uniform(Invocation& invocation, const Step& step);

  const Program& program_;
  const Launch& launch_;
  Memory& memory_;
  SideEffects& effects_;
  FloatUnit& floats_;
  uint64_t steps_ = 0;
  // By a hash of the subgroup and the position.
  std::unordered_map<uint64_t, uint64_t> uniform_values_;
};

}  // namespace spur::execute
