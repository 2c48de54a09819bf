// Watches the steps of a run: times them on request, and verifies the IR in checked builds.
#pragma once

#include "analysis/verifier.hpp"

namespace spur {

class StepObserver {
 public:
  struct Timing {
    std::string_view step;
    int64_t nanoseconds;
  };

  explicit StepObserver(bool measures_time);

  // Runs `work`, which changes at most `scope`, a function or the module, and returns its result.
  template <typename Scope, typename Work>
  bool step(std::string_view name, Scope& scope, Work&& work) {
    const bool changed = work();
    finished(name);
    if (kCheckedBuild && verifies_ && changed) ir::verify(scope, name);
    return changed;
  }

  // Charges the time since the last step to `name`.
  void finished(std::string_view name) {
    if (measures_time_) record(name);
  }
  // An input that already breaks an invariant says nothing about the passes.
  void verify_only_if_sound(ir::Module& module);
  std::span<const Timing> timings() const { return timings_; }

 private:
  void record(std::string_view name);

  bool measures_time_;
  bool verifies_ = true;
  int64_t last_time_ = 0;
  Vec<Timing> timings_;
};

}  // namespace spur
