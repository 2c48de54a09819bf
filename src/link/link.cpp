#include "spur/link.hpp"

#include <algorithm>

#include "binary/view.hpp"
#include "link/steps.hpp"
#include "link/variants.hpp"
#include "spur/validate.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace linking;

void warn_of_limits(const Program& program, uint32_t id_bound, const LinkOptions& options) {
  const auto check = [&](std::string_view what, size_t count, uint32_t limit) {
    if (count <= limit || !options.on_warning) return;
    options.on_warning(
        fmt::format("{} is {}, and a driver need not take more than {}", what, count, limit));
  };
  const ValidationLimits limits;
  const auto variables = std::ranges::count_if(
      program.section(Section::Globals), [&](Id inst) { return is_variable(program.op(inst)); });
  check("the number of global variables", static_cast<size_t>(variables), limits.global_variables);
  check("the id bound", id_bound, limits.id_bound);
}

// Decoding refuses an id that is defined twice, so it remains to find each.
void verify_ids(std::span<const uint32_t> module) {
  const binary::View view(module);
  for (uint32_t id = 1; id < view.header().bound; ++id) {
    if (!view.definition(id)) fail(ErrorKind::Internal, "the linker left id {} undefined", id);
  }
}

// By SPIR-V's own rules, since no graphics API takes a module that imports or exports.
void check_result(std::span<const uint32_t> result, std::span<const LinkInput> inputs,
                  const Program& program, const LinkOptions& options) {
  ValidateOptions rules = options.validation;
  rules.max_errors = 1;
  // These only give a warning.
  rules.limits.global_variables = rules.limits.id_bound = UINT32_MAX;
  const std::vector<ValidationError> errors = validate(result, kDefaultTargetEnv, rules);
  if (errors.empty()) return;
  const std::string reason = to_diagnostic(errors[0]).message;
  if (errors[0].is_extra) {
    if (options.on_warning) options.on_warning("the result is not valid: " + reason);
    return;
  }
  rules.extra_rules = false;
  for (size_t unit = 0; unit < inputs.size(); ++unit) {
    if (validate(inputs[unit].module, kDefaultTargetEnv, rules).empty()) continue;
    if (options.on_warning) {
      options.on_warning(
          fmt::format("the result is invalid, and so is {}: {}", program.units[unit].name, reason));
    }
    return;
  }
  fail(ErrorKind::InvalidModule, "the modules are valid, but linked they are not: {}", reason);
}

std::vector<uint32_t> run(std::span<const LinkInput> inputs, const LinkOptions& options) {
  Program program = load(inputs);
  const std::vector<Requirements> requirements = read_requirements(program, options.variants);
  const bool has_variants = !requirements.empty();
  const uint32_t version = common_version(program, options.use_highest_version);
  merge_memory_models(program);
  if (!has_variants) reject_duplicate_entry_points(program);

  merge_globals(program);
  separate_workgroup_sizes(program);
  const Alternatives alternatives = resolve_symbols(program, options, has_variants);
  if (has_variants) make_conditional(program, requirements, alternatives);
  order_globals(program);
  complete_interfaces(program, version);
  remove_needless_linkage(program, options);
  remove_repetitions(program);

  std::vector<uint32_t> output = write(program, version);
  if (options.verify_ids) verify_ids(output);
  if (options.validate_output) check_result(output, inputs, program, options);
  warn_of_limits(program, output[3], options);
  return output;
}

}  // namespace

Result<std::vector<uint32_t>> link(std::span<const LinkInput> inputs, const LinkOptions& options) {
  return catch_failures([&] { return run(inputs, options); });
}

}  // namespace spur
