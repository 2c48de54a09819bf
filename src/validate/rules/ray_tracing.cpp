// Ray tracing, ray queries and hit objects.
#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Op;

constexpr Pattern kScene = declared_by(TypeAccelerationStructureKHR);
constexpr Pattern kQuery = declared_by(TypeRayQueryKHR).behind_pointer();
constexpr Pattern kVec3 = kFloatVector.bits(32).of(3);

// Origin, minimum distance, direction and maximum distance. Returns the operand after them.
Operand check_ray(Operand origin) {
  expect_each(origin, {kVec3, kFloat32, kVec3, kFloat32});
  return origin.user->at(origin.position + 4);
}

Operand check_time(Operand time, bool is_present) {
  if (is_present) expect(time, kFloat32);
  return is_present ? time.next() : time;
}

void check_data(Operand data, StorageClass one, StorageClass other) {
  require(data->is_variable() && one_of(data.type().storage(), one, other), data,
          "must be {:a} or {} variable", one, other);
}

void check_payload(Operand payload) {
  check_data(payload, StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR);
}
void check_attributes(Operand attributes) {
  check_data(attributes, StorageClass::HitObjectAttributeNV, StorageClass::HitObjectAttributeEXT);
}

// Returns the operand after the payload.
Operand check_trace(Operand scene, bool has_time) {
  expect_each(scene, {kScene, kInt32, kInt32, kInt32, kInt32, kInt32});
  const Operand payload = check_time(check_ray(scene.user->at(scene.position + 6)), has_time);
  check_payload(payload);
  return payload.next();
}

// Some integers, then a ray. Returns the operand after them.
Operand check_record(Operand first, uint32_t integers, bool has_time) {
  for (; integers > 0; --integers) expect(std::exchange(first, first.next()), kInt32);
  return check_time(check_ray(first), has_time);
}

void check_hit_record(const Inst& inst) {
  const bool has_index =
      inst.is(HitObjectRecordHitWithIndexNV, HitObjectRecordHitWithIndexMotionNV);
  const bool has_time = inst.is(HitObjectRecordHitMotionNV, HitObjectRecordHitWithIndexMotionNV);
  expect_each(inst.operand(1), {kScene, kInt32, kInt32, kInt32, kUint32});
  check_attributes(check_record(inst.operand(6), has_index ? 1 : 2, has_time));
}

void check_hint(const Module& module, Operand hint) {
  require_stages(module, *hint.user, kRayGeneration);
  require(hint.remaining() != 1, *hint.user,
          "takes both a hint and its number of bits, or neither");
  expect_rest(hint, kInt32);
}

void check_flags(const Module& module, Operand flags) {
  if (flags->integer() && has_any(flags->word(3), RayFlagsMask::ForceOpacityMicromap2StateKHR))
    require_capability(module, *flags.user, spur::Capability::RayTracingOpacityMicromapKHR,
                       "ForceOpacityMicromap2StateKHR");
}

// Whether invocations may be in other subgroups after it.
bool repacks(const Inst& inst) {
  return inst.is(TraceRayKHR, TraceRayMotionNV, ExecuteCallableKHR, ReportIntersectionKHR,
                 ReorderThreadWithHintNV, ReorderThreadWithHintEXT, ReorderThreadWithHitObjectNV,
                 ReorderThreadWithHitObjectEXT, HitObjectTraceRayEXT, HitObjectTraceRayMotionEXT,
                 HitObjectReorderExecuteShaderEXT, HitObjectTraceReorderExecuteEXT,
                 HitObjectTraceMotionReorderExecuteEXT);
}

void expect_array(const Inst& inst, Pattern element, uint32_t length) {
  require(inst.type().length() == length && inst.type().element().is(element), inst.result(),
          "must be an array of {}, each {}", length, element);
}

// False unless `inst` only reads a property of a query or a hit object.
bool check_property(const Inst& inst) {
  const auto yields = [&inst](Pattern pattern) { expect(inst.result(), pattern); };
  switch (inst.op) {
    case RayQueryProceedKHR:
    case RayQueryGetIntersectionFrontFaceKHR:
    case RayQueryGetIntersectionCandidateAABBOpaqueKHR:
    case RayQueryIsSphereHitNV:
    case RayQueryIsLSSHitNV:
    case HitObjectIsEmptyNV:
    case HitObjectIsHitNV:
    case HitObjectIsMissNV:
    case HitObjectIsEmptyEXT:
    case HitObjectIsHitEXT:
    case HitObjectIsMissEXT:
    case HitObjectIsSphereHitNV:
    case HitObjectIsLSSHitNV: yields(kBool); break;

    case RayQueryGetRayTMinKHR:
    case RayQueryGetIntersectionTKHR:
    case RayQueryGetIntersectionSphereRadiusNV:
    case RayQueryGetIntersectionLSSHitValueNV:
    case HitObjectGetCurrentTimeNV:
    case HitObjectGetRayTMaxNV:
    case HitObjectGetRayTMinNV:
    case HitObjectGetCurrentTimeEXT:
    case HitObjectGetRayTMaxEXT:
    case HitObjectGetRayTMinEXT:
    case HitObjectGetSphereRadiusNV: yields(kFloat32); break;

    case RayQueryGetRayFlagsKHR:
    case RayQueryGetIntersectionTypeKHR:
    case RayQueryGetIntersectionInstanceCustomIndexKHR:
    case RayQueryGetIntersectionInstanceIdKHR:
    case RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
    case RayQueryGetIntersectionGeometryIndexKHR:
    case RayQueryGetIntersectionPrimitiveIndexKHR:
    case RayQueryGetIntersectionClusterIdNV:
    case HitObjectGetHitKindNV:
    case HitObjectGetPrimitiveIndexNV:
    case HitObjectGetGeometryIndexNV:
    case HitObjectGetInstanceIdNV:
    case HitObjectGetInstanceCustomIndexNV:
    case HitObjectGetShaderBindingTableRecordIndexNV:
    case HitObjectGetClusterIdNV:
    case HitObjectGetHitKindEXT:
    case HitObjectGetPrimitiveIndexEXT:
    case HitObjectGetGeometryIndexEXT:
    case HitObjectGetInstanceIdEXT:
    case HitObjectGetInstanceCustomIndexEXT:
    case HitObjectGetShaderBindingTableRecordIndexEXT:
    case HitObjectGetRayFlagsEXT: yields(kInt32); break;

    case RayQueryGetIntersectionObjectRayDirectionKHR:
    case RayQueryGetIntersectionObjectRayOriginKHR:
    case RayQueryGetWorldRayDirectionKHR:
    case RayQueryGetWorldRayOriginKHR:
    case RayQueryGetIntersectionSpherePositionNV:
    case HitObjectGetObjectRayDirectionNV:
    case HitObjectGetObjectRayOriginNV:
    case HitObjectGetWorldRayDirectionNV:
    case HitObjectGetWorldRayOriginNV:
    case HitObjectGetObjectRayDirectionEXT:
    case HitObjectGetObjectRayOriginEXT:
    case HitObjectGetWorldRayDirectionEXT:
    case HitObjectGetWorldRayOriginEXT:
    case HitObjectGetSpherePositionNV: yields(kVec3); break;

    case RayQueryGetIntersectionObjectToWorldKHR:
    case RayQueryGetIntersectionWorldToObjectKHR:
    case HitObjectGetWorldToObjectNV:
    case HitObjectGetObjectToWorldNV:
    case HitObjectGetWorldToObjectEXT:
    case HitObjectGetObjectToWorldEXT:
      require(inst.type().is(kMatrix.of(4)) && inst.type().element().is(kVec3), inst.result(),
              "must be a matrix of four columns, each {}", kVec3);
      break;

    case RayQueryGetIntersectionBarycentricsKHR: yields(kFloatVector.bits(32).of(2)); break;
    case HitObjectGetShaderRecordBufferHandleNV:
    case HitObjectGetShaderRecordBufferHandleEXT: yields(kIntVector.bits(32).of(2)); break;
    case RayQueryGetIntersectionTriangleVertexPositionsKHR:
    case HitObjectGetIntersectionTriangleVertexPositionsEXT: expect_array(inst, kVec3, 3); break;
    case RayQueryGetIntersectionLSSPositionsNV:
    case HitObjectGetLSSPositionsNV: expect_array(inst, kVec3, 2); break;
    case RayQueryGetIntersectionLSSRadiiNV:
    case HitObjectGetLSSRadiiNV: expect_array(inst, kFloat32, 2); break;
    default: return false;
  }
  return true;
}

void check_ray_query(const Inst& inst) {
  const auto [query, second] = inst.operands<2>();
  expect(query, kQuery);
  if (check_property(inst)) return expect(second, kInt32.constant());
  if (inst.is(RayQueryGenerateIntersectionKHR)) expect(second, kFloat32);
  if (!inst.is(RayQueryInitializeKHR)) return;
  expect_each(second, {kScene, kInt32, kInt32});
  check_ray(inst.operand(4));
}

// These have no EXT form.
bool takes_either_hit_object(const Inst& inst) {
  return inst.is(HitObjectGetClusterIdNV, HitObjectIsSphereHitNV, HitObjectIsLSSHitNV,
                 HitObjectGetSpherePositionNV, HitObjectGetSphereRadiusNV,
                 HitObjectGetLSSPositionsNV, HitObjectGetLSSRadiiNV);
}

void check_hit_object(const Module& module, const Inst& inst) {
  const auto [object, second, third, fourth] = inst.operands<4>();
  require_stages(module, inst, kTracingStages);
  const Type& pointee = object.type().pointee();
  require(pointee.is(TypeHitObjectNV, TypeHitObjectEXT), object, "must point to a hit object");
  const Op wanted = grammar::name(inst.op).ends_with("EXT") ? TypeHitObjectEXT : TypeHitObjectNV;
  require(pointee.is(wanted) || takes_either_hit_object(inst), object, "must point to {:a}",
          wanted);
  if (check_property(inst)) return;
  switch (inst.op) {
    case HitObjectTraceRayNV:
    case HitObjectTraceRayEXT: check_trace(second, false); break;
    case HitObjectTraceRayMotionNV:
    case HitObjectTraceRayMotionEXT: check_trace(second, true); break;
    case HitObjectTraceReorderExecuteEXT: return check_hint(module, check_trace(second, false));
    case HitObjectTraceMotionReorderExecuteEXT:
      return check_hint(module, check_trace(second, true));
    case HitObjectRecordHitNV:
    case HitObjectRecordHitWithIndexNV:
    case HitObjectRecordHitMotionNV:
    case HitObjectRecordHitWithIndexMotionNV: return check_hit_record(inst);
    case HitObjectRecordMissNV:
    case HitObjectRecordMissMotionNV: check_record(second, 1, true); break;
    case HitObjectRecordMissEXT:
    case HitObjectRecordMissMotionEXT: check_record(second, 2, true); break;
    case HitObjectRecordFromQueryEXT:
      expect_each(second, {kQuery, kInt32});
      expect(fourth.next(), kUint32);
      return check_attributes(fourth);
    case HitObjectSetShaderBindingTableRecordIndexEXT: return expect(second, kInt32);
    case HitObjectGetAttributesNV:
    case HitObjectGetAttributesEXT: return check_attributes(second);
    case HitObjectReorderExecuteShaderEXT: check_hint(module, third); [[fallthrough]];
    case HitObjectExecuteShaderNV:
    case HitObjectExecuteShaderEXT: return check_payload(second);
    case ReorderThreadWithHitObjectNV:
    case ReorderThreadWithHitObjectEXT: return check_hint(module, second);
    default: break;
  }
}

}  // namespace

void check_ray_tracing(const Module& module, const Inst& inst) {
  const auto [first, second, third] = inst.operands<3>();
  require(!overlap(module.stages_of(inst), kReconvergesMaximally) || !repacks(inst), inst,
          "[MaximallyReconvergesKHR-09565] may regroup the invocations, which "
          "MaximallyReconvergesKHR forbids");
  if (inst.is(TraceRayKHR, RayQueryInitializeKHR))
    check_flags(module, inst.is(TraceRayKHR) ? second : third);
  switch (inst.op) {
    case TraceRayKHR:
    case TraceRayMotionNV:
      module.check_extra_if(inst.is(TraceRayMotionNV),
                            [&] { check_trace(inst.operand(0), inst.is(TraceRayMotionNV)); });
      return require_stages(module, inst, kTracingStages);
    case ExecuteCallableKHR:
      expect(first, kUint32);
      check_data(second, StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR);
      return require_stages(module, inst, kTracingStages | kCallable);
    case ReportIntersectionKHR:
      signature(inst, kBool, {kFloat32, kUint32});
      return require_stages(module, inst, kIntersection);
    case IgnoreIntersectionKHR:
    case TerminateRayKHR: return require_stages(module, inst, kAnyHit);
    case ConvertUToAccelerationStructureKHR:
      return signature(inst, kScene,
                       {first.type().is(kVector) ? kUintVector.bits(32).of(2) : kUint.bits(64)});
    case ReorderThreadWithHintNV:
    case ReorderThreadWithHintEXT: return check_hint(module, first);
    default: break;
  }
  if (is_ray_query(inst.op)) check_ray_query(inst);
  if (is_about_hit_object(inst.op)) check_hit_object(module, inst);
}

}  // namespace spur::val
