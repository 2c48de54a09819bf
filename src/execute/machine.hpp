// Runs a program. Each invocation runs alone until it ends or must wait for others; those that wait
// at the same place go on together, earliest place first, which is maximal reconvergence.
#pragma once

#include "execute/launch.hpp"

namespace spur::execute {

class Machine {
 public:
  explicit Machine(const Program& program) : program_(program) {}

  const Program& program() const { return program_; }
  // The result refers to `inputs`.
  Execution run(Inputs& inputs, const Launch& launch);

 private:
  class Run;

  const Program& program_;
  // Those that have ended, whose registers still hold the constants.
  std::vector<std::unique_ptr<Invocation>> spare_;
};

}  // namespace spur::execute
