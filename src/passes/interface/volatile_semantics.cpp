#include "passes/interface/volatile_semantics.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/declarations.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool must_be_volatile(Inst variable, ExecutionModel model) {
  const std::optional<uint32_t> value = decoration_value(variable, Decoration::BuiltIn);
  // Vulkan asks this of HelperInvocation only from SPIR-V 1.6 on.
  if (!value || (model == ExecutionModel::Fragment && !variable.module().features.is_at_least(6)))
    return false;
  return changes_while_running(static_cast<BuiltIn>(*value), model);
}

// For all entry points of one model.
bool make_loads_volatile(ExecutionModel model, std::span<const Function> roots) {
  bool changed = false;
  const CallGraph calls(roots);
  for (const Function function : calls.bottom_up()) {
    for_each_inst(function, [&](Inst inst) {
      const auto load = inst.as<Load>();
      if (!load || has_any(load.access_mask(), MemoryAccessMask::Volatile) ||
          !must_be_volatile(root_of(load.pointer()), model))
        return;
      load.add_access(MemoryAccessMask::Volatile);
      changed = true;
    });
  }
  return changed;
}

// A decoration binds every entry point, which costs the others nothing but speed.
bool decorate_as_volatile(EntryPoint entry_point) {
  bool changed = false;
  entry_point.for_each_id([&](Inst listed) {
    if (listed.has(Trait::Volatile) || !must_be_volatile(listed, entry_point.model())) return;
    listed.module().decorate(listed, Decoration::Volatile);
    changed = true;
  });
  return changed;
}

}  // namespace

bool spread_volatile_semantics(Module& module) {
  bool changed = false;
  if (module.features.has(Capability::VulkanMemoryModel)) {
    for (const auto& [model, roots] : entry_functions_by_model(module))
      changed |= make_loads_volatile(model, roots);
    return changed;
  }
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints))
    changed |= decorate_as_volatile(entry_point);
  return changed;
}

}  // namespace spur::passes
