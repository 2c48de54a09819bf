// Scope operands.
#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {

std::optional<Scope> check_scope(const Module& module, Operand scope) {
  expect(scope, kInt32);
  const std::optional<uint64_t> value = scope->integer();
  if (value) {
    require(*value <= raw(Scope::ShaderCallKHR), scope, "is {}, which is not a scope", *value);
    return static_cast<Scope>(*value);
  }
  if (module.is_shader()) {
    const bool may_specialize =
        module.has(Capability::CooperativeMatrixNV, Capability::CooperativeMatrixKHR);
    require(may_specialize && scope->is(Role::Constant), scope,
            "must be an OpConstant in a shader");
  }
  return std::nullopt;
}

void check_execution_scope(const Module& module, Operand operand) {
  const std::optional<Scope> scope = check_scope(module, operand);
  if (!scope || scope == Scope::Subgroup) return;
  const Inst& inst = *operand.user;
  const bool is_non_uniform =
      class_of(inst.op) == OpClass::NonUniform || inst.is(Op::GroupNonUniformRotateKHR);
  if (module.is_vulkan) {
    require(!is_non_uniform || module.env.api_version == 10, operand,
            "[None-04642] must be Subgroup");
    require(scope == Scope::Workgroup, operand,
            inst.is(Op::ControlBarrierArriveEXT, Op::ControlBarrierWaitEXT)
                ? "[OpControlBarrierArriveEXT-13553] [None-04636] must be Workgroup or Subgroup"
                : "[None-04636] must be Workgroup or Subgroup");
    if (inst.is(Op::ControlBarrier)) {
      require_stages(
          module, inst, kWorkgroupStages | kTessControl | kKernel | kCallable,
          "[OpControlBarrier-04682] the execution scope must be Subgroup in {1:a} shader");
    }
    require_stages(module, inst, kWorkgroupStages | kTessControl,
                   "[None-04637] {1:a} shader has no Workgroup scope");
  }
  require(!is_non_uniform || (scope == Scope::Workgroup && inst.is(Op::GroupNonUniformRotateKHR)),
          operand, "must be Subgroup");
}

void check_memory_scope(const Module& module, Operand operand) {
  using enum Capability;
  const std::optional<Scope> scope = check_scope(module, operand);
  const Inst& inst = *operand.user;
  if (scope == Scope::QueueFamily)
    require_capability(module, inst, VulkanMemoryModel, "the QueueFamily scope");
  if (scope == Scope::Device && module.has(VulkanMemoryModel))
    require_capability(module, inst, VulkanMemoryModelDeviceScope, "the Device scope");
  if (!scope || !module.is_vulkan) return;

  require(scope != Scope::CrossDevice, operand, "[None-04638] cannot be CrossDevice");
  require(scope != Scope::Subgroup || module.env.api_version > 10 ||
              module.has(SubgroupBallotKHR, SubgroupVoteKHR, GroupNonUniform),
          operand, "[SubgroupVoteKHR-07951] cannot be Subgroup without a subgroup capability");
  if (scope == Scope::ShaderCallKHR)
    require_stages(module, inst, kRayStages,
                   "[None-04640] {1:a} shader has no ShaderCallKHR scope");
  if (scope != Scope::Workgroup) return;
  require_stages(module, inst, kWorkgroupStages | kTessControl,
                 "[None-07321] {1:a} shader has no Workgroup scope");
  if (module.memory_model == MemoryModel::GLSL450) {
    require_stages(module, inst, kWorkgroupStages,
                   "[ExecutionModel-07320] with the GLSL450 memory model, {1:a} shader has no "
                   "Workgroup memory scope");
  }
}

}  // namespace spur::val
