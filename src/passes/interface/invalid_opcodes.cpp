#include "passes/interface/invalid_opcodes.hpp"

#include "analysis/call_graph.hpp"

namespace spur::passes {
namespace {

using namespace ir;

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

}  // namespace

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
