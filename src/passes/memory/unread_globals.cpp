#include "passes/memory/unread_globals.hpp"

#include "analysis/memory.hpp"
#include "edit/pointers.hpp"

namespace spur::passes {

using namespace ir;

bool remove_stores_to_unread_globals(Module& module) {
  if (!module.may_point_to(StorageClass::Private) && !module.may_point_to(StorageClass::Workgroup))
    return false;
  // With an explicit layout, workgroup variables may overlap.
  const bool has_separate_workgroup_variables =
      module.features.is_structured() &&
      !module.features.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
  bool changed = false;
  for (const auto variable : module.section<Variable>(Section::Globals)) {
    const bool is_internal =
        variable.storage() == StorageClass::Private ||
        (variable.storage() == StorageClass::Workgroup && has_separate_workgroup_variables);
    if (!is_internal || variable.has(Trait::Linkage, Trait::Aliased)) continue;
    Vec<Inst> stores;
    const bool is_unread = all_accesses(variable, [&](Use use) {
      if (!is_store_target(use)) return use.user().is(Op::EntryPoint);
      stores.push_back(use.user());
      return is_plain_access(use.user());
    });
    if (!is_unread) continue;
    for (const Inst store : stores) store.erase();
    changed |= !stores.empty();
  }
  return changed;
}

}  // namespace spur::passes
