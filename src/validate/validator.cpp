#include "validate/validator.hpp"

#include <algorithm>
#include <memory>

#include "support/failure.hpp"
#include "validate/phases.hpp"
#include "validate/report.hpp"

namespace spur::val {
namespace {

void check_version(const Module& module) {
  const uint32_t version = module.view.header().version;
  require(version == spirv_version(1, module.minor_version), kNothing,
          "the header's version, {:#x}, is not one of SPIR-V's", version);
  require(module.minor_version <= module.env.spirv_minor, kNothing,
          "SPIR-V 1.{} is too new for the environment {}, which takes up to 1.{}",
          module.minor_version, std::string_view(module.env.name), module.env.spirv_minor);
}

void check_bound(const Module& module) {
  const uint32_t bound = module.view.header().bound;
  require(bound <= module.options.limits.id_bound, kNothing,
          "the id bound, {}, is over the limit of {}", bound, module.options.limits.id_bound);
  require(module.view.largest_id() < bound || module.view.largest_id() == 0, kNothing,
          "id {} is not below the header's bound, {}", module.view.largest_id(), bound);
}

void run_phases(Module& module) {
  module.attempt(RuleCategory::Version, [&] { check_version(module); });
  module.attempt(RuleCategory::Encoding, [&] { check_bound(module); });
  if (!index_module(module)) return;
  attach_decorations(module);
  trace_entry_points(module);
  check_entry_points(module);
  check_instructions(module);
  check_mode_conflicts(module);
  check_control_flow(module);
  check_decorations(module);
  check_graphs(module);
  check_variable_pointers(module);
  // The rest measure types, which must be sound.
  const auto is_faulty = [](const TypeInfo& info) { return info.type->is(Role::Faulty); };
  if (!module.findings.empty() && std::ranges::any_of(module.types, is_faulty)) return;
  check_interfaces(module);
  check_explicit_layouts(module);
  check_built_ins(module);
  check_storage_stages(module);
  // The last have only extra rules, and rely on all the others.
  if (!module.is_vulkan || !module.options.extra_rules || !module.findings.empty()) return;
  check_transform_feedback(module);
  check_built_in_uses(module);
  check_mesh_writes(module);
  check_view_dependence(module);
  check_row_major_pointers(module);
}

}  // namespace

std::vector<ValidationError> validate(const binary::View& view, TargetEnv env,
                                      const ValidateOptions& options) {
  const auto storage = std::make_unique<Module>(view, env, options);
  Module& module = *storage;
  try {
    run_phases(module);
    module.record_deferred();
  } catch (const EnoughErrors&) {
    return report(module);
  }
  return module.findings.empty() ? std::vector<ValidationError>() : report(module);
}

}  // namespace spur::val

namespace spur {

std::vector<ValidationError> validate(std::span<const uint32_t> module, TargetEnv env,
                                      const ValidateOptions& options) {
  auto errors = catch_failures([&] { return val::validate(binary::View(module), env, options); });
  if (errors) return std::move(*errors);
  const Diagnostic& failure = errors.error();
  const bool is_malformed = failure.kind == ErrorKind::InvalidBinary;
  return {{.category = is_malformed ? RuleCategory::Encoding : RuleCategory::Resources,
           .message = failure.message,
           .word_offset = failure.position.index}};
}

Diagnostic to_diagnostic(const ValidationError& error) {
  return {error.category == RuleCategory::Encoding ? ErrorKind::InvalidBinary
                                                   : ErrorKind::InvalidModule,
          error.instruction.empty() ? error.message : error.message + "\n  " + error.instruction,
          {.index = error.word_offset, .instruction = error.instruction_index}};
}

}  // namespace spur
