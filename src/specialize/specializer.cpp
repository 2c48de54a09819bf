#include "specialize/draft.hpp"
#include "specialize/steps.hpp"

namespace spur {

using namespace specializing;

Result<Specializer> Specializer::prepare(std::span<const uint32_t> module, const Pipeline& passes,
                                         const OptimizeOptions& options) {
  return catch_failures([&] {
    Pipeline whole = passes;
    if (whole.steps().empty()) {
      append(whole, "--strip-debug");
      append(whole, "-Os");
    }
    // A variant checks nothing that the plan takes for granted.
    OptimizeOptions checked = options;
    checked.validate_input = checked.validate_output = true;
    const std::vector<uint32_t> optimized = value_of(optimize(module, whole, checked));

    auto plan = std::make_shared<Plan>(
        Plan{Constants(*load_module(module)), options.env, options.validation});
    plan->validation.max_errors = 1;
    plan->validation.extra_rules = false;
    fill_plan(*plan, *load_module(optimized), options);
    return Specializer(std::move(plan));
  });
}

std::vector<SpecConstant> Specializer::constants() const { return plan_->constants.describe(); }

Result<std::vector<uint32_t>> Specializer::variant(std::span<const SpecValue> values) const {
  return catch_failures([&] {
    Draft draft(*plan_);
    draft.fix(values);
    draft.prune();
    return draft.write();
  });
}

Result<std::vector<uint32_t>> Specializer::variant(std::span<const SpecSetting> settings) const {
  const Result<std::vector<SpecValue>> values =
      catch_failures([&] { return plan_->constants.resolve(settings); });
  return values ? variant(*values) : values.error();
}

}  // namespace spur
