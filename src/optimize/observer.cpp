#include "optimize/observer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "edit/declarations.hpp"
#include "ir/debug_info.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

StepObserver::StepObserver(bool measures_time, uint32_t step_limit)
    : measures_time_(measures_time), steps_left_(step_limit) {
  if (measures_time_) last_time_ = now();
}

void StepObserver::verify_only_if_sound(ir::Module& module) {
  if (!kCheckedBuild) return;
  verifies_ = static_cast<bool>(catch_failures([&] {
    ir::verify(module, "loading");
    return true;
  }));
}

std::string StepObserver::describe_scope(ir::Function function) {
  const std::string name = "function " + ir::describe(function);
  for (const ir::Block block : function.blocks()) {
    for (const ir::Inst inst : block.insts()) {
      const ir::SourceLine source = ir::source_line_of(inst);
      if (source.line != 0) return fmt::format("{} at {}:{}", name, source.file, source.line);
    }
  }
  return name;
}

void StepObserver::record(std::string_view name) {
  const int64_t start = std::exchange(last_time_, now());
  Timing* timing = std::ranges::find(timings_, name, &Timing::step);
  if (timing == timings_.end()) {
    timings_.push_back({name, 0});
    timing = &timings_.back();
  }
  timing->nanoseconds += last_time_ - start;
}

}  // namespace spur
