#include "passes/interface/entry_points.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/static_use.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "edit/interface.hpp"
#include "support/failure.hpp"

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

// Derivatives and implicit-LOD image operations.
bool needs_quads(Op op) {
  const grammar::Entry* entry = grammar::find(op);
  return entry && one_of(entry->op_class, OpClass::Derivative, OpClass::Image) &&
         (entry->op_class == OpClass::Derivative || op == Op::ImageQueryLod ||
          entry->name().ends_with("ImplicitLod"));
}

Inst conspicuous_value(Type type) {
  Module& module = type.module();
  if (type.lane_type().is_scalar()) return module.constant(type, 0xDEADBEEFDEADBEEF);
  return module.zero(type);
}

bool is_declared_join(Block block, const Cfg& cfg) {
  return block.is_loop_header() || cfg.header_merging_at(block) ||
         cfg.header_continuing_at(block) ||
         std::ranges::any_of(cfg.predecessors(block),
                             [](Block source) { return source.terminator().is_switch(); });
}

// Under maximal reconvergence, paths may only meet where a declaration says so.
void prepare_for_reconvergence(Module& module) {
  for_each_live_function(module, [&](Function function) {
    CfgEditor editor(function);
    for (const Block block : editor.cfg().dominator_order()) {
      if (editor.cfg().predecessors(block).size() > 1 && !is_declared_join(block, editor.cfg())) {
        fail(ErrorKind::InvalidModule,
             "cannot add maximal reconvergence: paths meet at {}, which is no merge block",
             describe(block));
      }
      const Terminator branch = block.terminator();
      if (branch.is_conditional() && branch.if_true() == branch.if_false())
        editor.keep_only_edge(block, branch.if_true());
    }
    return editor.commit();
  });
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

bool set_maximal_reconvergence(Module& module, bool is_wanted) {
  constexpr ExecutionMode kMode = ExecutionMode::MaximallyReconvergesKHR;
  InstSet has_mode(module);
  bool changed = false;
  for (const auto declaration : module.section<ModeDeclaration>(Section::ExecutionModes)) {
    if (declaration.mode() != kMode) continue;
    has_mode.insert(declaration.function());
    if (is_wanted) continue;
    declaration.erase();
    changed = true;
  }
  module.features.reconverges_maximally = is_wanted;
  if (!is_wanted)
    return remove_extension(module, Extension::SPV_KHR_maximal_reconvergence) || changed;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!has_mode.insert(entry_point.function())) continue;
    if (!changed && module.features.is_structured()) prepare_for_reconvergence(module);
    require(module, Capability::Shader);
    require(module, Extension::SPV_KHR_maximal_reconvergence);
    module.add(Section::ExecutionModes, Op::ExecutionMode, {},
               {entry_point.function(), literal(kMode)});
    changed = true;
  }
  return changed;
}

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

bool replace_invalid_opcodes(Module& module) {
  const Features& features = module.features;
  std::optional<ExecutionModel> stage;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (stage && stage != entry_point.model()) return false;
    stage = entry_point.model();
  }
  if (!stage || stage == ExecutionModel::Kernel || features.has(Capability::Linkage)) return false;
  const bool has_quads = stage == ExecutionModel::Fragment ||
                         features.has(Capability::ComputeDerivativeGroupQuadsKHR) ||
                         features.has(Capability::ComputeDerivativeGroupLinearKHR);
  const bool has_barriers =
      features.is_at_least(3) ||
      one_of(*stage, ExecutionModel::TessellationControl, ExecutionModel::GLCompute,
             ExecutionModel::TaskNV, ExecutionModel::MeshNV);
  bool changed = false;
  for (const Function function : module.functions()) {
    for_each_inst(function, [&](Inst inst) {
      if (inst.is(Op::ControlBarrier) ? has_barriers : has_quads || !needs_quads(inst.op())) return;
      if (inst.type()) inst.replace_uses_with(conspicuous_value(inst.type()));
      inst.erase();
      changed = true;
    });
  }
  return changed;
}

}  // namespace spur::passes
