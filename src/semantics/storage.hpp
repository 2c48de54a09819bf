// What each storage class means: who can change its memory, what it can overlap, and what an access
// to it must satisfy. A class that is not listed gets the most careful answers.
#pragma once

#include "grammar/grammar.hpp"

namespace spur {

// Who can change the memory while an invocation runs.
enum class Sharing : uint8_t {
  ReadOnly,  // Nobody.
  Private,   // Only this invocation.
  Shared,    // Other invocations too, or this one under another name.
};

// Before a variable's decorations, its type and its stage are taken into account.
constexpr Sharing sharing_of(StorageClass storage) {
  using enum StorageClass;
  if (one_of(storage, UniformConstant, PushConstant, Input)) return Sharing::ReadOnly;
  return one_of(storage, Function, Private, Output) ? Sharing::Private : Sharing::Shared;
}

// Whether a pointer of this class can lead to memory that is private to the invocation.
constexpr bool may_be_private(StorageClass storage) {
  return sharing_of(storage) == Sharing::Private || storage == StorageClass::Generic;
}

// Other invocations see its stores without a Coherent decoration.
constexpr bool is_always_coherent(StorageClass storage) {
  return one_of(storage, StorageClass::Workgroup, StorageClass::TaskPayloadWorkgroupEXT,
                StorageClass::Output);
}

// Two variables of the class are separate memory, unless they are blocks or Aliased.
constexpr bool has_separate_variables(StorageClass storage) {
  return sharing_of(storage) == Sharing::Private || storage == StorageClass::Workgroup;
}

// Nothing outside the module can read it.
constexpr bool is_internal(StorageClass storage) {
  return one_of(storage, StorageClass::Function, StorageClass::Private, StorageClass::Workgroup);
}

// An array at the top of such a variable is an array of descriptors.
constexpr bool holds_descriptors(StorageClass storage) {
  return one_of(storage, StorageClass::UniformConstant, StorageClass::Uniform,
                StorageClass::StorageBuffer);
}

// Its arrays take only dynamically uniform indexes, whatever their decorations say.
constexpr bool needs_uniform_indexes(StorageClass storage) {
  return storage == StorageClass::PushConstant;
}

// It exists whether or not it is reached, unlike a descriptor, which need not be bound.
constexpr bool is_always_readable(StorageClass storage) {
  return one_of(storage, StorageClass::Input, StorageClass::PushConstant);
}

constexpr bool connects_stages(StorageClass storage) {
  return one_of(storage, StorageClass::Input, StorageClass::Output);
}

// The NV ray-tracing instructions name such a variable by its location, not by its id.
constexpr bool is_ray_payload(StorageClass storage) {
  using enum StorageClass;
  return one_of(storage, RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR,
                IncomingCallableDataKHR);
}

// Its types carry offsets and strides. So do the blocks of Workgroup, given their extension.
constexpr bool is_explicitly_laid_out(StorageClass storage) {
  using enum StorageClass;
  return one_of(storage, Uniform, StorageBuffer, PushConstant, PhysicalStorageBuffer);
}

// Its memory holds values before any invocation runs.
constexpr bool is_provided_by_host(StorageClass storage) {
  return is_explicitly_laid_out(storage) ||
         one_of(storage, StorageClass::UniformConstant, StorageClass::CrossWorkgroup);
}

// Whether pointers of two classes can name the same bytes.
constexpr bool may_overlap(StorageClass first, StorageClass second) {
  using enum StorageClass;
  const auto is_apart = [](StorageClass storage) {
    return has_separate_variables(storage) || sharing_of(storage) == Sharing::ReadOnly ||
           is_ray_payload(storage) || one_of(storage, HitAttributeKHR, TaskPayloadWorkgroupEXT);
  };
  if (first == second || first == Generic || second == Generic) return true;
  // The rest are views of device memory: buffers, images, CrossWorkgroup and its subsets.
  return !is_apart(first) && !is_apart(second);
}

// A helper invocation's stores to it have no effect. Fragment shaders have no workgroup memory.
constexpr bool is_closed_to_helpers(StorageClass storage) {
  return !has_separate_variables(storage);
}

// Whether the value of a built-in input can change during an invocation of that stage: demotion
// makes a helper, a report moves the ray's end, and a ray stage may be resumed on another lane.
constexpr bool changes_while_running(BuiltIn built_in, ExecutionModel model) {
  using enum BuiltIn;
  using enum ExecutionModel;
  if (built_in == HelperInvocation) return model == Fragment;
  if (one_of(built_in, RayTmaxKHR, HitTNV)) return model == IntersectionKHR;
  return one_of(model, RayGenerationKHR, ClosestHitKHR, MissKHR, IntersectionKHR, CallableKHR) &&
         one_of(built_in, SMIDNV, WarpIDNV, SubgroupSize, SubgroupLocalInvocationId, SubgroupEqMask,
                SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask);
}

// Whether a built-in input of that stage is the same for all vertices of the primitives that it
// makes.
constexpr bool is_same_within_primitive(BuiltIn built_in, ExecutionModel model) {
  using enum BuiltIn;
  if (built_in == InvocationId) return model == ExecutionModel::Geometry;
  return one_of(built_in, InstanceIndex, BaseInstance, BaseVertex, DrawIndex, ViewIndex,
                DeviceIndex, PrimitiveId, PatchVertices, TessLevelOuter, TessLevelInner, Position,
                PointSize, ClipDistance, CullDistance, WorkgroupId, NumWorkgroups);
}

}  // namespace spur
