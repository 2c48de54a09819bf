// Built-ins that may change while a ray tracing shader runs, and those that choose viewports.
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum BuiltIn;

// The stages in which two reads of `variable` may differ.
Stages volatile_in(const Inst& variable) {
  const auto built_in =
      static_cast<BuiltIn>(variable.decorations.value(Decoration::BuiltIn).value_or(~0U));
  if (built_in == RayTmaxKHR) return kIntersection;
  const bool follows_subgroup =
      (built_in >= SubgroupEqMask && built_in <= SubgroupLtMask) ||
      one_of(built_in, SMIDNV, WarpIDNV, SubgroupSize, SubgroupLocalInvocationId);
  return follows_subgroup ? kRayStages - kAnyHit : kNoStage;
}

void check_volatile_load(const Module& module, const Inst& load) {
  const auto [pointer, operands] = load.operands<2>();
  const Stages stages = module.stages_of(load) & volatile_in(module.root_of(*pointer));
  require_extra(
      module, stages == kNoStage || has_any(operands.literal(), MemoryAccessMask::Volatile),
      pointer, "[VulkanMemoryModel-04679] may change in {:a} shader, so the load must be Volatile",
      stages);
}

void check_volatile_built_ins(const Module& module) {
  bool needs_volatile_loads = false;
  for (const GlobalVariable& global : module.globals) {
    const Stages stages = global.stages & volatile_in(*global.inst);
    if (stages == kNoStage) continue;
    needs_volatile_loads = module.has(Capability::VulkanMemoryModel);
    require_extra(
        module, needs_volatile_loads || global.inst->has(Decoration::Volatile), *global.inst,
        "[VulkanMemoryModel-04678] may change in {:a} shader, so it must be Volatile", stages);
  }
  if (!needs_volatile_loads) return;
  for (const Inst& inst : module.insts) {
    if (inst.is(Op::Load)) check_volatile_load(module, inst);
  }
}

// A block declares its members whether or not they are used, so only variables can conflict.
void check_viewports(const Module& module, const EntryPoint& entry) {
  const Inst* relative = &kNothing;
  bool names_viewport = false;
  bool uses_index = false;
  bool uses_mask = false;
  for (const Inst* variable : entry.interface()) {
    const auto visit = [&](Decorations decorations) {
      const std::optional<uint32_t> built_in = decorations.value(Decoration::BuiltIn);
      names_viewport |= one_of(built_in, raw(ViewportIndex), raw(ViewportMaskNV));
      if (!decorations.has(Decoration::ViewportRelativeNV)) return;
      relative = variable;
      require(built_in == raw(Layer) && overlap(entry.stage, kVertex | kTessEvaluation | kGeometry),
              *variable,
              "[ViewportRelativeNV-04672] ViewportRelativeNV is for the Layer of a vertex, "
              "tessellation evaluation or geometry shader");
    };
    visit(variable->decorations);
    for (const Decorations& member : module.members_of(module.innermost(data_type(*variable))))
      visit(member);
    if (!overlap(module.globals[variable->slot].stages, entry.stage)) continue;
    uses_index |= variable->decorations.value(Decoration::BuiltIn) == raw(ViewportIndex);
    uses_mask |= variable->decorations.value(Decoration::BuiltIn) == raw(ViewportMaskNV);
  }
  require(
      !*relative || names_viewport, *relative,
      "[ViewportRelativeNV-04673] ViewportRelativeNV needs a ViewportIndex or a ViewportMaskNV");
  require(!uses_index || !uses_mask, *entry.inst,
          "[ViewportMaskNV-04674] cannot use both ViewportIndex and ViewportMaskNV");
}

}  // namespace

void check_built_in_uses(const Module& module) {
  // Legalization is followed by a pass that adds what is missing.
  if (module.has(Capability::RayTracingKHR) && !module.options.before_hlsl_legalization)
    check_volatile_built_ins(module);
  if (!module.has(Capability::ShaderViewportMaskNV)) return;
  for (const EntryPoint& entry : module.entry_points)
    module.check_extra([&] { check_viewports(module, entry); });
}

}  // namespace spur::val
