#include "validate/interface/built_in_table.hpp"

#include <algorithm>

namespace spur::val {
namespace {

using enum BuiltIn;

constexpr Pattern kVec2 = kFloatVector.bits(32).of(2);
constexpr Pattern kVec3 = kFloatVector.bits(32).of(3);
constexpr Pattern kVec4 = kFloatVector.bits(32).of(4);
constexpr Pattern kIvec2 = kIntVector.bits(32).of(2);
constexpr Pattern kIvec3 = kIntVector.bits(32).of(3);
constexpr Pattern kIvec4 = kIntVector.bits(32).of(4);
constexpr Pattern kTransform = kMatrix.bits(32).of(4);
constexpr uint8_t kArray = BuiltInRule::kAnyLength;

constexpr Stages kAfterVertex = kTessellation | kGeometry;
constexpr Stages kBeforeRaster = kVertex | kAfterVertex | kMesh;
constexpr Stages kLastBeforeRaster = kBeforeRaster - kTessControl;
constexpr Stages kAfterTrace = kHitStages | kMiss;

// Most have three VUIDs in a row: for the stage, the storage class and the type.
constexpr BuiltInRule input(BuiltIn built_in, Stages stages, Pattern type, uint16_t first,
                            uint8_t length = BuiltInRule::kNotAnArray) {
  return {built_in, stages, kNoStage, type, {first, uint16_t(first + 1), uint16_t(first + 2)},
          length};
}
constexpr BuiltInRule output(BuiltIn built_in, Stages stages, Pattern type, uint16_t first) {
  return {built_in, kNoStage, stages, type, input(built_in, stages, type, first).vuids};
}
constexpr BuiltInRule universal_input(BuiltIn built_in, Pattern type, uint16_t storage_vuid) {
  return input(built_in, kAllStages, type, storage_vuid - 1);
}

constexpr auto kRules = [] {
  auto rules = std::to_array<BuiltInRule>({
      {Position, kAfterVertex, kBeforeRaster, kVec4, {4318, 4320, 4321, 4319}},
      {PointSize, kAfterVertex, kBeforeRaster, kFloat32, {4314, 4316, 4317, 4315}},
      {ClipDistance,
       kAfterVertex | kFragment,
       kBeforeRaster,
       kFloat32,
       {4187, 4190, 4191, 4188, 4189},
       kArray},
      {CullDistance,
       kAfterVertex | kFragment,
       kBeforeRaster,
       kFloat32,
       {4196, 4199, 4200, 4197, 4198},
       kArray},
      {PrimitiveId,
       kAfterVertex | kFragment | kHitStages,
       kGeometry | kMesh,
       kInt32,
       {4330, 4334, 4337, 4336, 4334}},
      {Layer, kFragment, kLastBeforeRaster, kInt32, {4272, 4274, 4276, 4274, 4275}},
      {ViewportIndex, kFragment, kLastBeforeRaster, kInt32, {4404, 4406, 4408, 4406, 4407}},
      {TessLevelOuter, kTessEvaluation, kTessControl, kFloat32, {4390, 4391, 4393, 4391, 4392}, 4},
      {TessLevelInner, kTessEvaluation, kTessControl, kFloat32, {4394, 4395, 4397, 4395, 4396}, 2},
      {SampleMask, kFragment, kFragment, kInt32, {4357, 4358, 4359}, kArray},
      {PrimitivePointIndicesEXT, kNoStage, kMeshExt, kInt32, {7041, 7043, 7044}, kArray},
      {PrimitiveLineIndicesEXT, kNoStage, kMeshExt, kIvec2, {7047, 7049, 7050}, kArray},
      {PrimitiveTriangleIndicesEXT, kNoStage, kMeshExt, kIvec3, {7053, 7055, 7056}, kArray},
      output(CullPrimitiveEXT, kMeshExt, kBool, 7034),
      output(PrimitiveShadingRateKHR, kVertex | kGeometry | kMesh, kInt32, 4484),
      output(FragDepth, kFragment, kFloat32, 4213),
      output(FragStencilRefEXT, kFragment, kInt, 4223),

      input(BaseInstance, kVertex, kInt32, 4181),
      input(BaseVertex, kVertex, kInt32, 4184),
      input(DrawIndex, kVertex | kTask | kMesh, kInt32, 4207),
      input(InstanceIndex, kVertex, kInt32, 4263),
      input(VertexIndex, kVertex, kInt32, 4398),
      input(ViewIndex, kAllStages - kCompute, kInt32, 4401),
      input(InvocationId, kTessControl | kGeometry, kInt32, 4257),
      input(PatchVertices, kTessellation, kInt32, 4308),
      input(TessCoord, kTessEvaluation, kVec3, 4387),

      input(BaryCoordKHR, kFragment, kVec3, 4154),
      input(BaryCoordNoPerspKHR, kFragment, kVec3, 4160),
      input(FragCoord, kFragment, kVec4, 4210),
      input(FragInvocationCountEXT, kFragment, kInt32, 4217),
      input(FragSizeEXT, kFragment, kIvec2, 4220),
      input(FrontFacing, kFragment, kBool, 4229),
      input(FullyCoveredEXT, kFragment, kBool, 4232),
      input(HelperInvocation, kFragment, kBool, 4239),
      input(PointCoord, kFragment, kVec2, 4311),
      input(SampleId, kFragment, kInt32, 4354),
      input(SamplePosition, kFragment, kVec2, 4360),
      input(ShadingRateKHR, kFragment, kInt32, 4490),
      input(TileOffsetQCOM, kFragment | kCompute, kIvec2, 10626),
      input(TileDimensionQCOM, kFragment | kCompute, kIvec3, 10629),
      input(TileApronSizeQCOM, kFragment | kCompute, kIvec2, 10632),

      input(GlobalInvocationId, kWorkgroupStages, kIvec3, 4236),
      input(LocalInvocationId, kWorkgroupStages, kIvec3, 4281),
      input(LocalInvocationIndex, kWorkgroupStages, kInt32, 4284),
      input(NumSubgroups, kWorkgroupStages, kInt32, 4293),
      input(NumWorkgroups, kWorkgroupStages, kIvec3, 4296),
      input(SubgroupId, kWorkgroupStages, kInt32, 4367),
      input(WorkgroupId, kWorkgroupStages, kIvec3, 4422),

      input(CullMaskKHR, kAfterTrace, kInt32, 6735),
      input(HitKindKHR, kAnyHit | kClosestHit, kInt32, 4242),
      input(HitTNV, kAnyHit | kClosestHit, kFloat32, 4245),
      input(HitTriangleVertexPositionsKHR, kAnyHit | kClosestHit, kVec3, 8747, 3),
      input(IncomingRayFlagsKHR, kAfterTrace, kInt32, 4248),
      input(InstanceCustomIndexKHR, kHitStages, kInt32, 4251),
      input(InstanceId, kHitStages, kInt32, 4254),
      input(LaunchIdKHR, kRayStages, kIvec3, 4266),
      input(LaunchSizeKHR, kRayStages, kIvec3, 4269),
      input(ObjectRayDirectionKHR, kHitStages, kVec3, 4299),
      input(ObjectRayOriginKHR, kHitStages, kVec3, 4302),
      input(ObjectToWorldKHR, kHitStages, kTransform, 4305),
      input(RayGeometryIndexKHR, kHitStages, kInt32, 4345),
      input(RayTmaxKHR, kAfterTrace, kFloat32, 4348),
      input(RayTminKHR, kAfterTrace, kFloat32, 4351),
      input(WorldRayDirectionKHR, kAfterTrace, kVec3, 4428),
      input(WorldRayOriginKHR, kAfterTrace, kVec3, 4431),
      input(WorldToObjectKHR, kHitStages, kTransform, 4434),

      universal_input(DeviceIndex, kInt32, 4205),
      universal_input(SubgroupEqMask, kIvec4, 4370),
      universal_input(SubgroupGeMask, kIvec4, 4372),
      universal_input(SubgroupGtMask, kIvec4, 4374),
      universal_input(SubgroupLeMask, kIvec4, 4376),
      universal_input(SubgroupLtMask, kIvec4, 4378),
      universal_input(SubgroupLocalInvocationId, kInt32, 4380),
      universal_input(SubgroupSize, kInt32, 4382),
      universal_input(SMCountNV, kInt32, 4363),
      universal_input(SMIDNV, kInt32, 4365),
      universal_input(WarpsPerSMNV, kInt32, 4418),
      universal_input(WarpIDNV, kInt32, 4420),
      universal_input(CoreCountARM, kInt32, 7595),
      universal_input(CoreMaxIDARM, kInt32, 7597),
      universal_input(CoreIDARM, kInt32, 7599),
      universal_input(WarpMaxIDARM, kInt32, 7601),
      universal_input(WarpIDARM, kInt32, 7603),
  });
  std::ranges::sort(rules, {}, &BuiltInRule::built_in);
  return rules;
}();

constexpr PerPrimitiveRule kPerPrimitiveRules[] = {
    {CullPrimitiveEXT, 7038, 7036, 10589, 10590},
    {Layer, 7039, 10592, 10593, 10594},
    {PrimitiveId, 7040, 10595, 10596, 10597},
    {PrimitiveShadingRateKHR, 7059, 10598, 10599, 10600},
    {ViewportIndex, 7060, 10601, 10602, 10603},
};

// For the values of the core, one more than the place in kRules.
constexpr auto kCorePlaces = [] {
  std::array<uint8_t, 64> places = {};
  for (uint8_t place = 0; raw(kRules[place].built_in) < places.size(); ++place)
    places[raw(kRules[place].built_in)] = place + 1;
  return places;
}();

}  // namespace

const BuiltInRule* find_built_in_rule(BuiltIn built_in) {
  if (raw(built_in) < kCorePlaces.size()) {
    const uint32_t place = kCorePlaces[raw(built_in)];
    return place != 0 ? &kRules[place - 1] : nullptr;
  }
  const auto rule = std::ranges::lower_bound(kRules, built_in, {}, &BuiltInRule::built_in);
  return rule != kRules.end() && rule->built_in == built_in ? &*rule : nullptr;
}

const PerPrimitiveRule* find_per_primitive_rule(BuiltIn built_in) {
  const auto* rule = std::ranges::find(kPerPrimitiveRules, built_in, &PerPrimitiveRule::built_in);
  return rule != std::end(kPerPrimitiveRules) ? rule : nullptr;
}

}  // namespace spur::val
