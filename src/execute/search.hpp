// Looks for inputs on which two programs differ. Inputs that reach a new block are kept and varied.
#pragma once

#include "execute/refinement.hpp"

namespace spur::execute {

// Inputs on which the second program is wrong.
struct Counterexample {
  std::vector<Drawn> inputs;
  std::optional<Mismatch> mismatch;
  uint32_t writer_before = UINT32_MAX;
  uint32_t writer_after = UINT32_MAX;
  std::optional<Halt> halt;  // Of the second program, if there is no mismatch.
};

struct Findings {
  std::optional<Counterexample> counterexample;
  uint64_t runs = 0;             // That were compared.
  std::vector<uint8_t> reached;  // By those, for each block of the first program.
  std::optional<Halt> obstacle;  // What ended the last run that could not be compared.
  bool is_obstacle_in_second = false;
  uint64_t steps = 0;
};

Findings search(const Program& before, const Program& after, Resources& resources,
                const Dictionary& dictionary, uint64_t seed, uint64_t max_steps);

}  // namespace spur::execute
