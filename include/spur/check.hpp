// Runs two modules on the same inputs, to see whether the second can stand for the first. Any
// number of threads may call it at once.
#pragma once

#include "spur/execute.hpp"

namespace spur {

struct CheckOptions {
  TargetEnv env = kDefaultTargetEnv;
  ValidateOptions validation;
  uint64_t seed = 1;
  // Bounds the work, and with it the time: about one step for each instruction that is run.
  uint64_t max_steps = 60'000'000;
  // Also tries other values of the specialization constants than their defaults.
  bool varies_specialization = true;
};

struct Difference {
  std::string entry_point;
  std::string what;  // The output that differs, or else what the second module does wrong.
  // Both values; empty if the difference is not one of values.
  std::string before;
  std::string after;
  // Where each module wrote that output, or where the second went wrong.
  std::optional<CodePlace> place_before;
  std::optional<CodePlace> place_after;
  // The specialization constants that were changed, then the inputs in the order they were read.
  std::vector<NamedValue> inputs;
};

struct CheckReport {
  enum class Verdict : uint8_t { Same, Differs, Undecided };

  Verdict verdict = Verdict::Undecided;
  std::optional<Difference> difference;
  std::string reason;  // Why it is undecided.

  // The runs whose results were compared, and the first module's blocks that those reached.
  uint64_t runs = 0;
  uint64_t blocks_reached = 0;
  uint64_t blocks = 0;
};

// `Same` is evidence, not proof. Fails if either module is invalid; the diagnostic of the second
// begins with "after: ". The same arguments give the same report.
SPUR_API Result<CheckReport> check(std::span<const uint32_t> before,
                                   std::span<const uint32_t> after,
                                   const CheckOptions& options = {});

}  // namespace spur
