#include "suspect.hpp"

#include <fmt/core.h>

#include "optimize/pass_table.hpp"
#include "spur/reduce.hpp"

namespace spur::cli {
namespace {

constexpr uint64_t kQuickSteps = 1'000'000;
// Bounds the time that a failed --check spends on its report.
constexpr uint64_t kStepsToReduce = 3'000'000'000;

}  // namespace

Suspect::Suspect(Pipeline pipeline, OptimizeOptions settings)
    : pipeline_(std::move(pipeline)), settings_(std::move(settings)) {
  settings_.on_snapshot = nullptr;
  settings_.on_timing = nullptr;
  settings_.on_warning = settings_.on_idle_flag = nullptr;
  settings_.on_bisect_stop = nullptr;
  for (const Pipeline::Step& step : pipeline_.steps()) {
    if (step.pass->specializes) checking_.varies_specialization = false;
    if (step.pass->flag == "--legalize-hlsl") settings_.validation.before_hlsl_legalization = true;
  }
  checking_.env = settings_.env;
  checking_.validation = settings_.validation;
}

Result<CheckReport> Suspect::compare(std::span<const uint32_t> before,
                                     std::span<const uint32_t> after) const {
  return check(before, after, checking_);
}

bool Suspect::changes(std::span<const uint32_t> module, const OptimizeOptions& settings,
                      uint64_t steps) const {
  const Result<std::vector<uint32_t>> result = optimize(module, pipeline_, settings);
  if (!result) return false;
  CheckOptions checking = checking_;
  checking.max_steps = steps;
  const Result<CheckReport> report = check(module, *result, checking);
  return report && report->difference;
}

bool Suspect::changes(std::span<const uint32_t> module) const {
  return changes(module, settings_, kQuickSteps);
}

std::string Suspect::name_culprit(std::span<const uint32_t> module) const {
  std::string last_step;
  OptimizeOptions settings = settings_;
  settings.on_bisect_stop = [&](std::string_view pass, std::string_view place) {
    last_step = fmt::format("'{}' on {}", pass, place);
  };
  std::string culprit;
  const auto goes_wrong_within = [&](uint32_t limit) {
    settings.bisect_limit = limit;
    // A run that the limit does not stop names no step.
    last_step = fmt::format("'{}' on the whole module", pipeline_.steps().back().pass->flag);
    if (!changes(module, settings, checking_.max_steps)) return false;
    culprit = fmt::format("step {}, {}", limit, last_step);
    return true;
  };
  uint32_t good = 0;
  uint32_t bad = 1;
  while (!goes_wrong_within(bad) && bad <= UINT32_MAX / 2) good = std::exchange(bad, 2 * bad);
  while (bad - good > 1) {
    const uint32_t middle = good + (bad - good) / 2;
    (goes_wrong_within(middle) ? bad : good) = middle;
  }
  return culprit;
}

std::vector<uint32_t> Suspect::reduce(std::span<const uint32_t> module) const {
  const uint64_t steps = changes(module) ? kQuickSteps : checking_.max_steps;
  const Result<Reduction> result = spur::reduce(
      module,
      [&](std::span<const uint32_t> candidate) { return changes(candidate, settings_, steps); },
      {.step_limit = kStepsToReduce / steps,
       .env = settings_.env,
       .validation = settings_.validation});
  return result ? result->module : std::vector(module.begin(), module.end());
}

}  // namespace spur::cli
