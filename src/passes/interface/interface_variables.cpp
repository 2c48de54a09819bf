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

// A variable that it does not use stays if `keeps` says so.
template <typename Keeps>
bool recompute_interface(EntryPoint entry_point, std::span<const Inst> used, Keeps&& keeps) {
  Module& module = entry_point.module();
  InstSet unlisted(module);
  for (const Inst variable : used) {
    if (is_listed_in_interfaces(module, storage_of(variable))) unlisted.insert(variable);
  }
  bool changed = remove_from_interface(entry_point, [&](Inst listed) {
    const bool stays =
        unlisted.contains(listed) ||
        (is_global_variable(listed) && (!may_delete_unused_variable(listed) || keeps(listed)));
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
    changed |= recompute_interface(entry_point, used, [](Inst) { return false; });
  return changed;
}

bool prune_interfaces(Module& module) {
  // A passthrough geometry shader forwards inputs without naming them.
  if (module.features.has(Capability::GeometryShaderPassthroughNV)) return false;
  // Every entry point that lists a variable is among its uses, so those are searched only once.
  InstSet searched(module);
  InstSet unused_outputs(module);
  const auto keeps = [&](Inst variable) {
    if (searched.insert(variable) && is_unused_output(variable)) unused_outputs.insert(variable);
    return unused_outputs.contains(variable);
  };
  bool changed = false;
  for (const auto& [entry_point, used] : variables_of_entry_points(module))
    changed |= recompute_interface(entry_point, used, keeps);
  return changed;
}

}  // namespace spur::passes
