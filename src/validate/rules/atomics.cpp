// Atomic instructions and barriers, with their memory semantics.
#include <bit>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum MemorySemanticsMask;

constexpr uint32_t kOrders =
    raw(Acquire) | raw(Release) | raw(AcquireRelease) | raw(SequentiallyConsistent);
constexpr uint32_t kVulkanMemories =
    raw(UniformMemory) | raw(WorkgroupMemory) | raw(ImageMemory) | raw(OutputMemory);

bool acquires(uint32_t bits) { return has_any(bits, Acquire, AcquireRelease); }
bool releases(uint32_t bits) { return has_any(bits, Release, AcquireRelease); }

bool is_barrier(const Inst& inst) {
  return inst.is(Op::ControlBarrier, Op::MemoryBarrier, Op::MemoryNamedBarrier,
                 Op::ControlBarrierArriveINTEL, Op::ControlBarrierWaitINTEL);
}

// The memory model brings these rules into any environment.
bool has_vulkan_semantics(const Module& module) {
  return module.is_vulkan || module.memory_model == MemoryModel::Vulkan;
}

void check_vulkan_semantics(Operand semantics, uint32_t bits) {
  const bool is_ordered = (bits & kOrders) != 0;
  require(!has_any(bits, SequentiallyConsistent), semantics,
          "[MemorySemantics-10866] cannot be SequentiallyConsistent in Vulkan or its memory model");
  require(!semantics.user->is(Op::MemoryBarrier) || is_ordered, semantics,
          "[MemorySemantics-10869] must acquire or release");
  require(!is_ordered || (bits & kVulkanMemories) != 0, semantics,
          "[MemorySemantics-10870] orders memory, so it must name Uniform, Workgroup, Image or "
          "Output memory");
  require(is_ordered || (bits & kVulkanMemories) == 0, semantics,
          "[MemorySemantics-10871] names a kind of memory, so it must acquire or release");
}

// The bits, if they are known.
std::optional<uint32_t> check_semantics(const Module& module, Operand semantics, Operand scope) {
  const Inst& inst = *semantics.user;
  expect(semantics, kInt32);
  if (!semantics->integer()) {
    const bool may_specialize =
        module.has(Capability::CooperativeMatrixNV) && semantics->is(Role::Constant);
    require(!module.is_shader() || may_specialize, semantics, "must be an OpConstant in a shader");
    return std::nullopt;
  }
  const uint32_t bits = semantics->word(3);
  if (has_any(bits, UniformMemory))
    require_capability(module, inst, Capability::Shader, "UniformMemory");
  if (has_any(bits, OutputMemory, MakeAvailable, MakeVisible, Volatile)) {
    require_capability(module, inst, Capability::VulkanMemoryModel,
                       "OutputMemory, MakeAvailable, MakeVisible or Volatile");
  }
  require(std::popcount(bits & kOrders) <= 1, semantics,
          "[MemorySemantics-10865] has more than one memory order");
  module.check_extra_if(!module.is_vulkan, [&] {
    require(!inst.is(Op::ControlBarrierArriveINTEL) || !acquires(bits), semantics,
            "[MemorySemantics-13556] cannot acquire");
    require(!inst.is(Op::ControlBarrierWaitINTEL) || !releases(bits), semantics,
            "[MemorySemantics-13557] cannot release");
  });
  require(!inst.is(Op::AtomicStore) || !acquires(bits), semantics,
          "[MemorySemantics-10867] of a store cannot acquire");
  require(!inst.is(Op::AtomicLoad) || !releases(bits), semantics,
          "[MemorySemantics-10868] of a load cannot release");
  if (has_vulkan_semantics(module)) check_vulkan_semantics(semantics, bits);
  require(!module.is_vulkan || (bits & kOrders) == 0 || scope->integer() != raw(Scope::Invocation),
          semantics, "[None-04641] must be relaxed, because the scope is Invocation");
  require(!inst.is(Op::AtomicFlagClear) || !acquires(bits), semantics, "of a clear cannot acquire");
  require(!has_any(bits, MakeAvailable) || releases(bits), semantics,
          "[MemorySemantics-10872] must release to make available");
  require(!has_any(bits, MakeVisible) || acquires(bits), semantics,
          "[MemorySemantics-10873] must acquire to make visible");
  require(!has_any(bits, Volatile) || !is_barrier(inst), semantics,
          "[MemorySemantics-13551] of a barrier cannot be Volatile");
  return bits;
}

void check_unequal_semantics(const Module& module, Operand semantics, Operand scope,
                             std::optional<uint32_t> equal) {
  const std::optional<uint32_t> unequal = check_semantics(module, semantics, scope);
  require(!releases(unequal.value_or(0)), semantics,
          "[UnequalMemorySemantics-10875] cannot release");
  if (!equal || !unequal) return;
  const uint32_t extra = *unequal & ~*equal;
  const bool is_stronger =
      has_any(extra, SequentiallyConsistent) || (acquires(*unequal) && (*equal & kOrders) == 0);
  require(!is_stronger, semantics, "[UnequalMemorySemantics-10876] cannot be stronger than Equal");
  require(!has_vulkan_semantics(module) || (extra & kVulkanMemories) == 0, semantics,
          "[UnequalMemorySemantics-10877] cannot name memory that Equal does not");
  require(!has_any(extra, MakeVisible), semantics,
          "[UnequalMemorySemantics-10878] cannot make visible unless Equal does");
  require(!has_any(*equal ^ *unequal, Volatile), semantics,
          "[UnequalMemorySemantics-10879] must be Volatile exactly when Equal is");
}

void check_atomic_storage(const Module& module, Operand pointer) {
  using enum StorageClass;
  const StorageClass storage = pointer.type().storage();
  const bool is_in_vulkan = one_of(storage, Uniform, Workgroup, Image, StorageBuffer,
                                   PhysicalStorageBuffer, TaskPayloadWorkgroupEXT);
  const bool is_in_opencl =
      one_of(storage, StorageClass::Function, Workgroup, CrossWorkgroup, Generic);
  require(is_in_vulkan || is_in_opencl || one_of(storage, AtomicCounter, NodePayloadAMDX), pointer,
          "points into {} memory, which has no atomics", storage);
  require(!module.is_vulkan || is_in_vulkan, pointer,
          "[None-04686] points into {} memory, which has no atomics in Vulkan", storage);
  require(!module.is_shader() || storage != StorageClass::Function, pointer,
          "points into Function memory, which has no atomics in a shader");
  require(
      !module.is_opencl || (is_in_opencl && (storage != Generic || module.env.api_version > 12)),
      pointer, "points into {} memory, which has no atomics in this version of OpenCL", storage);
}

void check_float_atomic(const Module& module, const Inst& inst, const Type& type) {
  using enum Capability;
  const bool adds = inst.is(Op::AtomicFAddEXT);
  const Capability for_half = adds ? AtomicFloat16AddEXT : AtomicFloat16MinMaxEXT;
  const Capability for_single = adds ? AtomicFloat32AddEXT : AtomicFloat32MinMaxEXT;
  const Capability for_double = adds ? AtomicFloat64AddEXT : AtomicFloat64MinMaxEXT;
  if (type.is(kFloat))
    require_capability(module, inst,
                       type.width == 16   ? for_half
                       : type.width == 32 ? for_single
                                          : for_double,
                       "this width");
}

void check_atomic_type(const Module& module, const Inst& inst, const Type& type) {
  const bool is_float_only = inst.is(Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT);
  const bool is_half_vector = type.is(kFloatVector.bits(16)) && one_of(type.lanes, 2U, 4U) &&
                              module.has(Capability::AtomicFloat16VectorNV);
  if (is_half_vector && (is_float_only || inst.is(Op::AtomicExchange))) return;
  const Pattern allowed = is_float_only                                                  ? kFloat
                          : inst.is(Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange) ? kNumber
                                                                                         : kInt;
  require(type.is(allowed), inst, "works on {}, not on {}", allowed, type);
  if (is_float_only) check_float_atomic(module, inst, type);
  if (type.is(kInt.bits(64)))
    require_capability(module, inst, Capability::Int64Atomics, "a 64-bit atomic");
}

void check_atomic_access(const Module& module, const Inst& inst) {
  const auto [pointer, scope, semantics, after_semantics] = inst.operands<4>();
  expect(pointer, kPointer);
  check_atomic_storage(module, pointer);
  const Type& type = inst.is(Op::AtomicStore) ? after_semantics.type() : inst.type();
  if (inst.is(Op::AtomicFlagTestAndSet, Op::AtomicFlagClear)) {
    if (inst.type()) expect(inst.result(), kBool);
    expect(pointer, kInt32.behind_pointer());
  } else {
    check_atomic_type(module, inst, type);
    if (pointer.type().pointee()) expect(pointer, kSame.behind_pointer(), type);
  }
  if (!inst.is(Op::AtomicLoad))
    module.check_extra([&] { check_writable(module, inst.operand(0)); });
  check_memory_scope(module, scope);
  const std::optional<uint32_t> bits = check_semantics(module, semantics, scope);
  const bool compares = inst.is(Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak);
  if (compares) check_unequal_semantics(module, after_semantics, scope, bits);
  for (Operand value = inst.operand(compares ? 4 : 3); value; value = value.next())
    expect(value, type);
}

void check_barrier_memory(const Module& module, Operand scope) {
  check_memory_scope(module, scope);
  check_semantics(module, scope.next(), scope);
}

}  // namespace

void check_atomic(const Module& module, const Inst& inst) {
  const auto [first, second] = inst.operands<2>();
  switch (inst.op) {
    case Op::ControlBarrier:
      if (module.minor_version < 3) {
        require_stages(module, inst, kWorkgroupStages | kTessControl | kKernel,
                       "before SPIR-V 1.3, {1:a} shader has no control barriers");
      }
      check_execution_scope(module, first);
      return check_barrier_memory(module, second);
    case Op::ControlBarrierArriveINTEL:
    case Op::ControlBarrierWaitINTEL:
      require_stages(module, inst, kCompute | kKernel,
                     "[SplitBarrierEXT-13552] {1:a} shader has no split barriers");
      check_execution_scope(module, first);
      return check_barrier_memory(module, second);
    case Op::MemoryBarrier: return check_barrier_memory(module, first);
    case Op::NamedBarrierInitialize:
      return signature(inst, declared_by(Op::TypeNamedBarrier), {kInt32});
    case Op::MemoryNamedBarrier:
      expect(first, declared_by(Op::TypeNamedBarrier));
      return check_barrier_memory(module, second);
    default: return check_atomic_access(module, inst);
  }
}

}  // namespace spur::val
