#include "validate/module.hpp"

#include <algorithm>

namespace spur::val {

Module::Module(const binary::View& decoded, TargetEnv target, const ValidateOptions& settings)
    : view(decoded),
      env(describe(target)),
      options(settings),
      is_vulkan(env.api == ClientApi::Vulkan),
      is_opencl(env.api == ClientApi::OpenCl),
      relaxes_pointers(settings.relax_logical_pointer || settings.before_hlsl_legalization),
      minor_version(decoded.header().version >> 8 & 0xFF) {}

std::span<const EntryPoint> Module::entry_points_of(const Inst& function) const {
  const auto key = [](const EntryPoint& entry) { return entry.function->index; };
  return {std::ranges::lower_bound(entry_points, function.index, {}, key),
          std::ranges::upper_bound(entry_points, function.index, {}, key)};
}

const Inst& Module::search_modes(const Inst& function, ExecutionMode mode) const {
  const auto key = [](const Inst* inst) { return std::pair(inst->link(1).index, inst->word(2)); };
  const std::pair wanted(function.index, raw(mode));
  const auto* found = std::ranges::lower_bound(modes, wanted, {}, key);
  return found != modes.end() && key(*found) == wanted ? **found : kNothing;
}

void Module::note_stray(const Inst& inst, const char* message, Stages allowed,
                        Stages strays) const {
  note_late({inst.index, {}, message, {allowed, strays}});
}

void Module::defer(const Violation& violation, Vec<Violation, 0>& list) const {
  if (options.max_errors == 0 || list.size() < options.max_errors) list.push_back(violation);
}

void Module::record_deferred() {
  for (const Violation& violation : late_) record(violation, RuleCategory::Data);
  for (const Violation& violation : extras_) record(violation, RuleCategory::Data, true);
}

void Module::record(const Violation& violation, RuleCategory category, bool is_extra) {
  if (violation.index != 0) {
    Inst& inst = by_index[violation.index];
    const auto is_faulty = [&inst](const Inst* def) {
      return def->index < inst.index && def->is(Role::Faulty);
    };
    const bool is_consequence =
        inst.is(Role::Faulty) || std::ranges::any_of(inst.links_from(1), is_faulty);
    inst.roles |= raw(Role::Faulty);
    if (is_consequence) return;
  }
  findings.push_back({violation, category, is_extra});
  if (findings.size() == options.max_errors) throw EnoughErrors();
}

}  // namespace spur::val
