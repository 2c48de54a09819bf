// Sets of execution models, which say where an instruction may run and where it does.
#pragma once

#include "grammar/grammar.hpp"

namespace spur::val {

inline constexpr ExecutionModel kExecutionModels[] = {ExecutionModel::Vertex,
                                                      ExecutionModel::TessellationControl,
                                                      ExecutionModel::TessellationEvaluation,
                                                      ExecutionModel::Geometry,
                                                      ExecutionModel::Fragment,
                                                      ExecutionModel::GLCompute,
                                                      ExecutionModel::Kernel,
                                                      ExecutionModel::TaskNV,
                                                      ExecutionModel::MeshNV,
                                                      ExecutionModel::RayGenerationKHR,
                                                      ExecutionModel::IntersectionKHR,
                                                      ExecutionModel::AnyHitKHR,
                                                      ExecutionModel::ClosestHitKHR,
                                                      ExecutionModel::MissKHR,
                                                      ExecutionModel::CallableKHR,
                                                      ExecutionModel::TaskEXT,
                                                      ExecutionModel::MeshEXT};

// A bit for each of kExecutionModels, then bits for facts about an entry point's modes.
enum class Stages : uint32_t {};

constexpr Stages operator|(Stages a, Stages b) { return Stages{raw(a) | raw(b)}; }
constexpr Stages operator&(Stages a, Stages b) { return Stages{raw(a) & raw(b)}; }
constexpr Stages operator-(Stages a, Stages b) { return Stages{raw(a) & ~raw(b)}; }
constexpr bool overlap(Stages a, Stages b) { return raw(a & b) != 0; }

constexpr Stages stage_of(ExecutionModel model) {
  for (uint32_t bit = 0; bit < std::size(kExecutionModels); ++bit) {
    if (kExecutionModels[bit] == model) return Stages{1U << bit};
  }
  return {};
}

inline constexpr Stages kNoStage{};
inline constexpr Stages kAllStages{(1U << std::size(kExecutionModels)) - 1};
inline constexpr Stages kVertex = stage_of(ExecutionModel::Vertex);
inline constexpr Stages kTessControl = stage_of(ExecutionModel::TessellationControl);
inline constexpr Stages kTessEvaluation = stage_of(ExecutionModel::TessellationEvaluation);
inline constexpr Stages kGeometry = stage_of(ExecutionModel::Geometry);
inline constexpr Stages kFragment = stage_of(ExecutionModel::Fragment);
inline constexpr Stages kCompute = stage_of(ExecutionModel::GLCompute);
inline constexpr Stages kKernel = stage_of(ExecutionModel::Kernel);
inline constexpr Stages kTaskNv = stage_of(ExecutionModel::TaskNV);
inline constexpr Stages kMeshNv = stage_of(ExecutionModel::MeshNV);
inline constexpr Stages kTaskExt = stage_of(ExecutionModel::TaskEXT);
inline constexpr Stages kMeshExt = stage_of(ExecutionModel::MeshEXT);
inline constexpr Stages kRayGeneration = stage_of(ExecutionModel::RayGenerationKHR);
inline constexpr Stages kIntersection = stage_of(ExecutionModel::IntersectionKHR);
inline constexpr Stages kAnyHit = stage_of(ExecutionModel::AnyHitKHR);
inline constexpr Stages kClosestHit = stage_of(ExecutionModel::ClosestHitKHR);
inline constexpr Stages kMiss = stage_of(ExecutionModel::MissKHR);
inline constexpr Stages kCallable = stage_of(ExecutionModel::CallableKHR);

inline constexpr Stages kTessellation = kTessControl | kTessEvaluation;
inline constexpr Stages kTask = kTaskNv | kTaskExt;
inline constexpr Stages kMesh = kMeshNv | kMeshExt;
inline constexpr Stages kWorkgroupStages = kCompute | kTask | kMesh;
inline constexpr Stages kHitStages = kIntersection | kAnyHit | kClosestHit;
inline constexpr Stages kTracingStages = kRayGeneration | kClosestHit | kMiss;
inline constexpr Stages kRayStages = kHitStages | kTracingStages | kCallable;

inline constexpr Stages kLacksDerivativeGroup{1U << 24};
inline constexpr Stages kLacksInterlock{1U << 25};
inline constexpr Stages kLacksDepthReplacing{1U << 26};
inline constexpr Stages kReconvergesMaximally{1U << 27};
inline constexpr Stages kHasFastMathDefault{1U << 28};

}  // namespace spur::val
