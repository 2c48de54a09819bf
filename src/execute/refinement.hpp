// Whether one run refines another: it leaves the same values wherever the first left defined ones,
// as far as rounding lets two correct programs differ.
#pragma once

#include "execute/machine.hpp"

namespace spur::execute {

struct Mismatch {
  Spot spot;
  Scalar scalar;
  Cell before;
  Cell after;

  // Undefined, or no longer comparable as a number.
  bool is_loss() const;
};

// The first few places at which the two differ by more than the last bits of a float.
std::vector<Mismatch> find_mismatches(HostObjects& before, HostObjects& after);

// Runs a module again with noise in its floats, to learn which of its results are stable.
class Stability {
 public:
  Stability(Machine& machine, Inputs& inputs, Launch launch);

  uint64_t steps() const { return steps_; }
  // Until there have been `count`, or they have taken `max_steps`.
  void add_runs(uint32_t count, uint64_t max_steps);
  // False if noise alone can end the run before its time.
  bool always_ends() const { return always_ends_; }
  // Whether noise moves that value about as far as the second module did.
  bool explains(const Mismatch& mismatch);
  // Whether the second module, with noise, leaves a value that this explains. Rounding may lead it
  // to a rare path that loses the value, and that no noisy run of the first takes.
  bool explains_with_noise(const Mismatch& mismatch, Stability& second);
  // For the second module: whether most of its noisy runs leave what the first one did. Its own
  // value is then a rare accident of rounding, as when a hash passes a high threshold.
  bool mostly_undoes(const Mismatch& mismatch);

 private:
  Machine& machine_;
  Inputs& inputs_;
  Launch launch_;
  std::vector<Execution> runs_;
  uint64_t steps_ = 0;
  bool always_ends_ = true;
};

}  // namespace spur::execute
