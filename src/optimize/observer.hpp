// Watches the steps of a run: counts them, times them on request, and verifies the IR in checked
// builds.
#pragma once

#include "analysis/verifier.hpp"

namespace spur {

class StepObserver {
 public:
  struct Timing {
    std::string_view step;
    int64_t nanoseconds;
  };

  StepObserver(bool measures_time, uint32_t step_limit);

  // Runs `work`, which changes at most `scope`, a function or the module, and returns its result.
  // Past the limit it does nothing.
  template <typename Scope, typename Work>
  bool step(std::string_view name, Scope& scope, Work&& work) {
    if (steps_left_ == 0) {
      stopped_early_ = true;
      return false;
    }
    --steps_left_;
    last_step_ = name;
    if (steps_left_ == 0) last_place_ = describe_scope(scope);
    return uncounted_step(name, scope, work);
  }

  // For a step that valid output depends on, or that is made of counted ones.
  template <typename Scope, typename Work>
  bool uncounted_step(std::string_view name, Scope& scope, Work&& work) {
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

  bool stopped_early() const { return stopped_early_; }
  std::string_view last_step() const { return last_step_; }
  // What the step that reached the limit ran on.
  std::string_view last_place() const { return last_place_; }

 private:
  static std::string describe_scope(ir::Function function);
  static std::string describe_scope(const ir::Module& /*module*/) { return "the whole module"; }
  void record(std::string_view name);

  bool measures_time_;
  uint32_t steps_left_;
  bool stopped_early_ = false;
  std::string_view last_step_;
  std::string last_place_;
  bool verifies_ = true;
  int64_t last_time_ = 0;
  Vec<Timing> timings_;
};

}  // namespace spur
