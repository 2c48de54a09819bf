#include "passes/interface/interface_variables.hpp"

#include "analysis/legality.hpp"
#include "analysis/static_use.hpp"
#include "edit/declarations.hpp"
#include "edit/interface.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_unused_output(Inst variable) {
  for (const Use use : variable.uses()) {
    if (!use.user().is_global()) return false;
  }
  return storage_of(variable) == StorageClass::Output;
}

bool recompute_interface(EntryPoint entry_point, std::span<const Inst> used, bool keeps_outputs) {
  Module& module = entry_point.module();
  InstSet unlisted(module);
  for (const Inst variable : used) {
    if (is_listed_in_interfaces(module, storage_of(variable))) unlisted.insert(variable);
  }
  bool changed = remove_from_interface(entry_point, [&](Inst listed) {
    const bool stays =
        unlisted.contains(listed) ||
        (is_global_variable(listed) &&
         (!may_delete_unused_variable(listed) || (keeps_outputs && is_unused_output(listed))));
    unlisted.remove(listed);
    return !stays;
  });
  for (const Inst variable : used) {
    if (!unlisted.contains(variable)) continue;
    entry_point.append_operand(variable);
    changed = true;
  }
  return changed;
}

}  // namespace

bool recompute_interfaces(Module& module) {
  bool changed = false;
  for (const auto& [entry_point, used] : variables_of_entry_points(module))
    changed |= recompute_interface(entry_point, used, false);
  return changed;
}

bool prune_interfaces(Module& module) {
  // A passthrough geometry shader forwards inputs without naming them.
  if (module.features.has(Capability::GeometryShaderPassthroughNV)) return false;
  bool changed = false;
  for (const auto& [entry_point, used] : variables_of_entry_points(module))
    changed |= recompute_interface(entry_point, used, true);
  return changed;
}

}  // namespace spur::passes
