// The stages in which each storage class may be used.
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

void check_use(const Module& module, const Inst& user, StorageClass storage) {
  const auto only = [&](Stages allowed, const char* message) {
    require_stages(module, user, allowed, message);
  };
  switch (storage) {
    case Output:
      if (module.is_vulkan)
        only(kAllStages - kCompute - kRayStages, "[None-04644] {1:a} shader has no outputs");
      return;
    case Workgroup:
      if (module.is_vulkan)
        only(kWorkgroupStages, "[None-04645] {1:a} shader has no Workgroup memory");
      return;
    case TileImageEXT:
      if (module.is_vulkan) only(kFragment, "[None-08720] {1:a} shader has no tile images");
      return;
    case RayPayloadKHR:
      return only(kTracingStages, "[RayPayloadKHR-04698] {1:a} shader has no outgoing ray payload");
    case IncomingRayPayloadKHR:
      return only(kAnyHit | kClosestHit | kMiss,
                  "[IncomingRayPayloadKHR-04699] {1:a} shader has no incoming ray payload");
    case HitAttributeKHR:
      return only(kHitStages, "[HitAttributeKHR-04701] {1:a} shader has no hit attributes");
    case CallableDataKHR:
      return only(kTracingStages | kCallable,
                  "[CallableDataKHR-04704] {1:a} shader has no outgoing callable data");
    case IncomingCallableDataKHR:
      return only(kCallable,
                  "[IncomingCallableDataKHR-04705] {1:a} shader has no incoming callable data");
    case ShaderRecordBufferKHR:
      return only(kRayStages, "[ShaderRecordBufferKHR-07119] {1:a} shader has no shader record");
    case TaskPayloadWorkgroupEXT:
      return only(kTaskExt | kMeshExt, "{1:a} shader has no task payload");
    case HitObjectAttributeNV:
    case HitObjectAttributeEXT:
      return only(kTracingStages, "{1:a} shader has no hit object attributes");
    default: return;
  }
}

void check_mesh_reads(Module& module, const Inst& function) {
  for (const Inst* inst = &function; !inst->is(Op::FunctionEnd); ++inst) {
    if (inst->is(Op::Load) && inst->operand(0).type().storage() == Output)
      module.attempt(
          [&] { reject(*inst, "[MeshEXT-07107] a mesh shader cannot read its outputs"); });
  }
}

}  // namespace

void check_storage_stages(Module& module) {
  for (const GlobalUse& use : module.global_uses)
    check_use(module, *use.user, module.globals[use.variable].inst->type().storage());
  for (const auto& function : module.functions) {
    for (const Inst* inst = function.inst + 1; inst->is(Op::FunctionParameter); ++inst)
      check_use(module, *inst, inst->type().storage());
    if (overlap(function.stages, kMeshExt)) check_mesh_reads(module, *function.inst);
  }
}

}  // namespace spur::val
