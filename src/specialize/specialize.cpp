#include <algorithm>

#include "edit/forbidden_constants.hpp"
#include "ir/writer.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/validation.hpp"
#include "passes/module/duplicates.hpp"
#include "passes/specialization/default_values.hpp"
#include "passes/specialization/freeze.hpp"
#include "passes/specialization/workgroup_size.hpp"
#include "specialize/constants.hpp"
#include "specialize/steps.hpp"

namespace spur::specializing {
namespace {

std::unique_ptr<ir::Module> load_fixed(std::span<const uint32_t> words,
                                       std::span<const SpecSetting> settings) {
  std::unique_ptr<ir::Module> module = load_module(words);
  const std::vector<SpecValue> values = Constants(*module).resolve(settings);
  for (const ir::Inst global : module->globals()) {
    const std::optional<uint32_t> id = spec_id_of(global);
    const auto value =
        id ? std::ranges::lower_bound(values, *id, {}, &SpecValue::spec_id) : values.end();
    if (value == values.end() || value->spec_id != id) continue;
    passes::set_default(global, value->bits);
    passes::freeze(global);
  }
  module->edited = true;
  return module;
}

}  // namespace

void append(Pipeline& passes, std::string_view flag) {
  if (const std::optional<Diagnostic> error = passes.add(flag)) throw Failure{*error};
}

void append(Pipeline& passes, std::span<const Pipeline::Step> steps) {
  for (const auto& [pass, argument, preserve_interface] : steps) {
    const bool is_bare = argument.empty() && (pass->argument.empty() || pass->argument[0] == '[');
    const std::string flag =
        is_bare ? std::string(pass->flag) : fmt::format("{}={}", pass->flag, argument);
    if (const std::optional<Diagnostic> error = passes.add(flag, preserve_interface))
      throw Failure{*error};
  }
}

bool is_recipe(const Pipeline::Step& step) { return step.pass->kind == PassKind::Recipe; }

Pipeline with_a_recipe(const Pipeline& passes) {
  if (std::ranges::any_of(passes.steps(), is_recipe)) return passes;
  Pipeline whole;
  append(whole, "-O");
  append(whole, passes.steps());
  return whole;
}

void validate_input(std::span<const uint32_t> module, const Pipeline& passes,
                    const OptimizeOptions& options) {
  if (options.validate_input)
    RunValidation(module, passes, options).check_input(binary::View(module));
}

std::vector<uint32_t> fix_constants(std::span<const uint32_t> words,
                                    std::span<const SpecSetting> settings) {
  const std::unique_ptr<ir::Module> module = load_fixed(words, settings);
  ir::respell_forbidden_constants(*module);
  return ir::write(*module, UINT32_MAX);
}

void fail_for_values(std::string_view reason) {
  fail(ErrorKind::InvalidModule,
       "the module is invalid with these values of its specialization constants: {}", reason);
}

std::vector<uint32_t> specialize_valid(std::span<const uint32_t> words,
                                       std::span<const SpecSetting> settings,
                                       const Pipeline& passes, const OptimizeOptions& options) {
  const std::unique_ptr<ir::Module> module = load_fixed(words, settings);
  if (!module->features.has_unmodelled_extension) {
    passes::fold_spec_constants(*module, options.strict_float);
    if (passes::has_empty_workgroup(*module)) fail_for_values("a workgroup's size would be 0");
    passes::spell_out_workgroup_sizes(*module);
    passes::unify_constants(*module);
    ir::respell_forbidden_constants(*module);
  }
  const std::vector<uint32_t> fixed = ir::write(*module, options.max_id_bound);
  OptimizeOptions own = options;
  own.validation.extra_rules = false;
  try {
    validate_input(fixed, passes, own);
  } catch (const Failure& failure) {
    fail_for_values(failure.diagnostic.message);
  }
  own.validate_input = false;
  return value_of(optimize(fixed, passes, own));
}

}  // namespace spur::specializing

namespace spur {

using namespace specializing;

Result<std::vector<SpecConstant>> spec_constants(std::span<const uint32_t> module) {
  return catch_failures([&] { return Constants(*load_module(module)).describe(); });
}

Result<std::vector<uint32_t>> specialize(std::span<const uint32_t> module,
                                         std::span<const SpecSetting> settings,
                                         const Pipeline& passes, const OptimizeOptions& options) {
  return catch_failures([&] {
    validate_input(module, passes, options);
    return specialize_valid(module, settings, with_a_recipe(passes), options);
  });
}

}  // namespace spur
