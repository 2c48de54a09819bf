// Instructions that belong to particular shader stages: derivatives, primitives, meshes, discards
// and interlocks. Also the clock.
#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

void check_emit_mesh_tasks(const Module& module, const Inst& inst) {
  require_stages(module, inst, kTaskExt);
  expect_each(inst.operand(0), {kUint32, kUint32, kUint32});
  const Operand payload = inst.operand(3);
  require(!payload || (payload->is_variable() &&
                       payload.type().storage() == StorageClass::TaskPayloadWorkgroupEXT),
          payload, "must be a TaskPayloadWorkgroupEXT variable");
}

void check_set_mesh_outputs(const Module& module, const Inst& inst) {
  require_stages(module, inst, kMeshExt);
  const auto check_count = [&](Operand count, ExecutionMode limit) {
    expect(count, kUint32);
    const Inst& mode = module.find_mode(*module.function_of(inst).inst, limit);
    require(!mode || count->integer().value_or(0) <= mode.word(3), count, "is more than {}, {}",
            limit, mode.word(3));
  };
  check_count(inst.operand(0), ExecutionMode::OutputVertices);
  check_count(inst.operand(1), ExecutionMode::OutputPrimitivesEXT);
}

void check_clock(const Module& module, const Inst& inst) {
  const Operand operand = inst.operand(0);
  if (const std::optional<Scope> scope = check_scope(module, operand)) {
    const bool is_common = one_of(*scope, Scope::Subgroup, Scope::Device);
    require(!module.is_vulkan || is_common, operand,
            "[OpReadClockKHR-04652] must be Subgroup or Device");
    require(!module.is_opencl || is_common || scope == Scope::Workgroup, operand,
            "must be Subgroup, Workgroup or Device");
  }
  require(inst.type().is(kUint.bits(64)) || inst.type().is(kUintVector.bits(32).of(2)),
          inst.result(), "must be a 64-bit unsigned integer, or a vector of two 32-bit ones");
}

}  // namespace

void require_derivatives(const Module& module, const Inst& inst) {
  require_stages(module, inst, kFragment | kCompute | kMeshExt | kTaskExt,
                 "needs derivatives, which {1:a} shader does not have");
  if (!overlap(module.stages_of(inst), kLacksDerivativeGroup)) return;
  const bool is_extra = class_of(inst.op) == OpClass::Derivative &&
                        !module.has(Extension::SPV_KHR_compute_shader_derivatives);
  module.check_extra_if(is_extra, [&] {
    reject(inst,
           "needs derivatives, so the entry point needs DerivativeGroupQuadsKHR or "
           "DerivativeGroupLinearKHR");
  });
}

void check_stage_instruction(const Module& module, const Inst& inst) {
  using enum Op;
  if (inst.op >= DPdx && inst.op <= FwidthCoarse) {
    const bool takes_halves =
        inst.type().width == 16 && module.has(spur::Extension::SPV_AMD_gpu_shader_half_float);
    signature(inst, takes_halves ? kFloats : kFloats.bits(32), {kSame});
    return require_derivatives(module, inst);
  }
  switch (inst.op) {
    case EmitStreamVertex:
    case EndStreamPrimitive: expect(inst.operand(0), kInt.constant()); [[fallthrough]];
    case EmitVertex:
    case EndPrimitive: return require_stages(module, inst, kGeometry);
    case IsHelperInvocationEXT: expect(inst.result(), kBool); [[fallthrough]];
    case Kill:
    case TerminateInvocation:
    case DemoteToHelperInvocation: return require_stages(module, inst, kFragment);
    case BeginInvocationInterlockEXT:
    case EndInvocationInterlockEXT:
      require_stages(module, inst, kFragment);
      return require(!overlap(module.stages_of(inst), kLacksInterlock), inst,
                     "the entry point needs an interlock execution mode");
    case EmitMeshTasksEXT: return check_emit_mesh_tasks(module, inst);
    case SetMeshOutputsEXT: return check_set_mesh_outputs(module, inst);
    case ReadClockKHR: return check_clock(module, inst);
    default: return;
  }
}

}  // namespace spur::val
