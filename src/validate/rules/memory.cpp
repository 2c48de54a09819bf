// Loads, stores, copies and the comparison of pointers.
#include <bit>

#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

void check_narrow_access(const Inst& inst, const Type& object) {
  require(!object.holds(Content::Narrow8, Content::Narrow16) || object.is(kNumbers | kMatrix), inst,
          "this module's capabilities allow 8- and 16-bit numbers to move only as scalars, vectors "
          "and matrices");
}

void check_movable(const Module& module, const Inst& inst, const Type& object) {
  require_extra(module, !object.holds(Content::RayState) || module.options.before_hlsl_legalization,
                inst, "ray queries and hit objects cannot be loaded, stored or copied");
}

void check_descriptor_load(const Module& module, const Inst& load) {
  const Type& type = load.type();
  const Operand pointer = load.operand(0);
  const Inst& root = module.root_of(*pointer);
  if (!root.is_variable() || pointer.type().storage() != UniformConstant ||
      (root.has(Decoration::Binding) && root.has(Decoration::DescriptorSet)))
    return;
  const auto is_in = [&](BuiltIn heap) {
    return root.decorations.value(Decoration::BuiltIn) == raw(heap);
  };
  require(!type.is(Op::TypeSampler) || is_in(BuiltIn::SamplerHeapEXT), pointer,
          "[Result-11336] must have a binding, or point into the sampler heap");
  require(!type.is(Op::TypeImage) || is_in(BuiltIn::ResourceHeapEXT), pointer,
          "[Result-11337] must have a binding, or point into the resource heap");
  require(!type.is(Op::TypeAccelerationStructureKHR) || is_in(BuiltIn::ResourceHeapEXT), pointer,
          "[Result-11339] must have a binding, or point into the resource heap");
}

// What a store or a copy must not put into memory.
void check_replaceable(const Module& module, Operand object, const Type& type) {
  if (!type.holds(Content::Descriptor) || !module.is_vulkan ||
      module.options.before_hlsl_legalization)
    return;
  module.check_extra_if(
      module.innermost(type).is(Op::TypeTensorARM, Op::TypeBufferEXT, Op::TypeStruct), [&] {
        reject(object, "[OpTypeImage-06924] is or holds a descriptor, which cannot be stored");
      });
}

void check_predicated_access(const Module& module, const Inst& inst) {
  const bool is_load = inst.is(Op::PredicatedLoadINTEL);
  const auto [pointer, second, third, operands] = inst.operands<4>();
  const Operand object = is_load ? inst.result() : second;
  expect(object, kNumbers);
  const Type& pointer_type = check_accessed_pointer(module, pointer);
  expect(is_load ? second : third, kBool);
  if (is_load) expect(third, kSame);
  require(!has_any(operands.literal(), MemoryAccessMask::Volatile), inst, "cannot be Volatile");
  check_memory_operands(module, operands, is_load ? Access::Read : Access::Write, pointer_type,
                        object.type());
}

// The smallest unit that can be copied to and from `storage`, in bytes.
uint32_t granularity(const Module& module, StorageClass storage) {
  using enum Capability;
  const auto choose = [&](Capability bytes, Capability halves) {
    return module.has(bytes) ? 1 : module.has(halves) ? 2 : 4;
  };
  switch (storage) {
    case StorageBuffer:
    case PhysicalStorageBuffer: return choose(StorageBuffer8BitAccess, StorageBuffer16BitAccess);
    case Uniform:
      return choose(UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess);
    case PushConstant: return choose(StoragePushConstant8, StoragePushConstant16);
    case Workgroup:
      return choose(WorkgroupMemoryExplicitLayout8BitAccessKHR,
                    WorkgroupMemoryExplicitLayout16BitAccessKHR);
    case Input:
    case Output: return module.has(StorageInputOutput16) ? 2 : 4;
    default: return 4;
  }
}

void check_copy_size(const Module& module, const Inst& copy) {
  const auto [target, source, size] = copy.operands<3>();
  expect(size, kInt);
  const std::optional<int64_t> bytes = size->signed_integer();
  if (!bytes) return;
  require(*bytes > 0 || (*bytes != 0 && size.type().is(kUint)), size, "must be positive");
  // Outside Vulkan the rule comes with untyped pointers, not with Addresses.
  if (!module.is_shader() || (!module.is_vulkan && !module.has(Capability::UntypedPointersKHR)))
    return;
  for (const Operand pointer : {target, source}) {
    const uint32_t unit = granularity(module, pointer.type().storage());
    require(*bytes % unit == 0, size,
            "[RuntimeSpirv-Size-11165] must be a multiple of {} for {} memory, "
            "with this module's capabilities",
            unit, pointer.type().storage());
  }
}

void check_copy(const Module& module, const Inst& copy) {
  const auto [target, source] = copy.operands<2>();
  expect(target, kPointer);
  expect(source, kPointer);
  const Type& written = target.type().pointee();
  const Type& object = written ? written : source.type().pointee();
  const bool is_sized = copy.is(Op::CopyMemorySized);
  if (is_sized) {
    check_copy_size(module, copy);
  } else {
    require(object, copy, "one of the pointers must be typed");
    require(!object.is(kVoid), copy, "cannot copy void");
    if (source.type().pointee()) expect(source, kSame.behind_pointer(), object);
    require(!object.holds(Content::Narrow8, Content::Narrow16), copy,
            "this module's capabilities do not allow copying 8- or 16-bit numbers");
  }

  module.check_extra([&] {
    check_writable(module, copy.operand(0));
    check_replaceable(module, copy.operand(1), object);
  });
  for (const Operand pointer : {target, source})
    check_movable(module, copy, pointer.type().pointee());

  const Operand first = copy.operand(is_sized ? 3 : 2);
  const Type& moved = is_sized ? kNothing : object;
  const Operand second =
      check_memory_operands(module, first, Access::ReadAndWrite, target.type(), moved);
  if (!second) {
    check_memory_operands(module, first, Access::ReadAndWrite, source.type(), moved);
    return;
  }
  require(module.minor_version >= 4, copy, "a second set of memory operands needs SPIR-V 1.4");
  check_memory_operands(module, first, Access::Write, target.type(), moved);
  check_memory_operands(module, second, Access::Read, source.type(), moved);
}

void check_array_length(const Module& module, const Inst& inst) {
  const bool is_untyped = inst.is(Op::UntypedArrayLengthKHR);
  const Operand pointer = inst.operand(is_untyped ? 1 : 0);
  require(inst.type().is(kUint32) || inst.type().is(kUint.bits(64)), inst.result(),
          "must be an unsigned integer of 32 or 64 bits");
  expect(pointer, declared_by(is_untyped ? Op::TypeUntypedPointerKHR : Op::TypePointer));
  const Type& block = is_untyped ? *inst.operand(0) : pointer.type().pointee();
  const uint32_t last = block.member_count() - 1;
  require(block.member(last).is(Op::TypeRuntimeArray), inst,
          "{} is not a struct that ends with a runtime array", block);
  require(pointer.next().literal() == last, inst, "the runtime array is member {}", last);
  require(!module.is_vulkan || pointer.type().storage() != Uniform || !block.has(Decoration::Block),
          inst, "[OpArrayLength-11805] an array in a uniform block has no length");
}

void check_pointer_comparison(const Module& module, const Inst& inst) {
  const auto [left, right] = inst.operands<2>();
  signature(inst, inst.is(Op::PtrDiff) ? kInt : kBool, {kPointer, kPointer});
  const StorageClass storage = left.type().storage();
  if (inst.is(Op::PtrDiff) || (left.type().pointee() && right.type().pointee()))
    expect(right, left.type());
  require(right.type().storage() == storage, right, "must point into {} memory too", storage);
  require(storage != PhysicalStorageBuffer, left,
          "is a PhysicalStorageBuffer pointer; compare addresses instead");
  require(!module.has_logical_pointers() || module.allows_variable_pointer(storage), left,
          "points into {} memory, for which this module has no variable pointers", storage);
}

void check_buffer_pointer(const Module& module, const Inst& inst) {
  const Operand buffer = inst.operand(0);
  require(one_of(inst.type().storage(), Uniform, StorageBuffer), inst.result(),
          "must be a Uniform or StorageBuffer pointer");
  const Inst& root = module.root_of(*buffer);
  require(buffer.type().is(Op::TypeUntypedPointerKHR) && !root.is(Op::BufferPointerEXT) &&
              (!root.is_variable() ||
               root.decorations.value(Decoration::BuiltIn) == raw(BuiltIn::ResourceHeapEXT)),
          buffer, "must be an untyped pointer into the resource heap");
}

[[gnu::always_inline]] inline void require_writable(const Module& module, Operand pointer) {
  const StorageClass storage = pointer.type().storage();
  require(!one_of(storage, UniformConstant, Input, PushConstant, ShaderRecordBufferKHR), pointer,
          "points into {} memory, which is read-only", storage);
  if (storage == HitAttributeKHR) {
    const Stages readers = module.stages_of(*pointer.user) & (kAnyHit | kClosestHit);
    require(readers == kNoStage, *pointer.user,
            "[HitAttributeKHR-04703] {:a} shader cannot write hit attributes", readers);
  }
  if (storage == Uniform && module.is_vulkan) {
    const Inst& root = module.root_of(*pointer);
    require(!root.is_variable() || !data_type(root).without_array().has(Decoration::Block), pointer,
            "[Uniform-06925] points into a uniform block, which is read-only");
  }
}

[[gnu::always_inline]] inline const Type& accessed_pointer(const Module& module, Operand pointer) {
  expect(pointer, kPointer);
  if (module.addressing == AddressingModel::Logical &&
      !pointer->is(Op::Variable, Op::AccessChain)) {
    require(makes_fixed_pointer(pointer->op) ||
                (makes_variable_pointer(pointer->op) && module.has_variable_pointers()),
            pointer, "comes from {}, which makes no logical pointer in this module", pointer->op);
  }
  return pointer.type();
}

// Most have no operands, and need none.
[[gnu::always_inline]] inline bool concerns_memory_operands(Operand mask, const Type& pointer) {
  return mask || pointer.storage() == PhysicalStorageBuffer;
}

[[gnu::noinline]] void check_loaded_contents(const Module& module, const Inst& load) {
  const Type& type = load.type();
  require(!type.holds(Content::RuntimeArray) || module.options.before_hlsl_legalization,
          load.result(), "holds a runtime array, so it cannot be loaded");
  check_narrow_access(load, type);
  check_movable(module, load, type);
  if (type.is(kPointer)) check_variable_pointer(module, load, type);
  if (module.is_vulkan && module.has(Capability::DescriptorHeapEXT))
    check_descriptor_load(module, load);
}

[[gnu::noinline]] void check_stored_type(const Module& module, const Inst& store,
                                         const Type& pointee) {
  const Operand object = store.operand(1);
  const bool is_relaxed = module.options.relax_struct_store && object.type().is(Op::TypeStruct) &&
                          logically_match(module, pointee, object.type(), true);
  if (!is_relaxed) expect(object, pointee);
}

[[gnu::noinline]] void check_stored_contents(const Module& module, const Inst& store) {
  const Operand object = store.operand(1);
  check_narrow_access(store, object.type());
  check_replaceable(module, object, object.type());
  check_movable(module, store, object.type());
}

}  // namespace

void check_load(const Module& module, const Inst& load) {
  const Operand pointer = load.at(3);
  const Type& pointer_type = accessed_pointer(module, pointer);
  if (pointer_type.is(Op::TypePointer)) expect(pointer, kSame.behind_pointer());
  if (concerns_memory_operands(load.at(4), pointer_type))
    check_memory_operands(module, load.at(4), Access::Read, pointer_type, load.type());
  if (load.type().contents != 0) check_loaded_contents(module, load);
}

void check_store(const Module& module, const Inst& store) {
  const Operand pointer = store.at(1);
  const Operand object = store.at(2);
  const Type& type = object.type();
  const Type& pointer_type = accessed_pointer(module, pointer);
  require_writable(module, pointer);
  require(!type.is(kVoid), object, "cannot be void");
  const Type& pointee = pointer_type.pointee();
  if (pointee != type && pointee) check_stored_type(module, store, pointee);
  if (concerns_memory_operands(store.at(3), pointer_type))
    check_memory_operands(module, store.at(3), Access::Write, pointer_type, type);
  if (type.contents != 0) check_stored_contents(module, store);
}

void check_writable(const Module& module, Operand pointer) { require_writable(module, pointer); }

const Type& check_accessed_pointer(const Module& module, Operand pointer) {
  return accessed_pointer(module, pointer);
}

void check_variable_pointer(const Module& module, const Inst& inst, const Type& type) {
  if (!type.holds(Content::LogicalPointer) || module.relaxes_pointers) return;
  require(one_of(type.storage(), StorageBuffer, Workgroup), inst,
          "cannot yield a logical pointer into {} memory", type.storage());
  require(module.allows_variable_pointer(type.storage()), inst,
          "yielding {:a} pointer needs the {} capability", type.storage(),
          type.storage() == Workgroup ? Capability::VariablePointers
                                      : Capability::VariablePointersStorageBuffer);
}

Operand check_memory_operands(const Module& module, Operand mask, Access access,
                              const Type& pointer, const Type& object) {
  using enum MemoryAccessMask;
  const Inst& inst = *mask.user;
  const uint32_t bits = mask.literal();
  const bool is_physical = pointer.storage() == PhysicalStorageBuffer;
  require(
      !is_physical || has_any(bits, Aligned), inst,
      "[PhysicalStorageBuffer64-04708] an access to PhysicalStorageBuffer memory must be Aligned");
  if (!mask) return mask;

  Operand parameter = mask.next();
  if (has_any(bits, Aligned)) {
    const uint32_t alignment = parameter.literal();
    require(std::has_single_bit(alignment), inst, "the alignment, {}, is not a power of two",
            alignment);
    if (is_physical && object.is(Role::TypeName)) {
      const uint32_t widest = module.types[object.slot].widest_scalar;
      require(alignment >= widest, inst,
              "[PhysicalStorageBuffer64-06314] the alignment, {}, is less than the {} bytes of the "
              "widest scalar",
              alignment, widest);
    }
    parameter = parameter.next();
  }
  require(!has_any(bits, MakePointerAvailable) || access != Access::Read, inst,
          "MakePointerAvailable is for writes");
  require(!has_any(bits, MakePointerVisible) || access != Access::Write, inst,
          "MakePointerVisible is for reads");
  for (const MemoryAccessMask bit : {MakePointerAvailable, MakePointerVisible}) {
    if (!has_any(bits, bit)) continue;
    require(has_any(bits, NonPrivatePointer), inst,
            "making a pointer available or visible needs NonPrivatePointer");
    check_memory_scope(module, parameter);
    parameter = parameter.next();
  }
  require(!has_any(bits, NonPrivatePointer) ||
              one_of(pointer.storage(), Uniform, Workgroup, CrossWorkgroup, Generic, Image,
                     StorageBuffer, PhysicalStorageBuffer, TaskPayloadWorkgroupEXT),
          inst, "NonPrivatePointer does not apply to {} memory", pointer.storage());
  return inst.at(parameter.position + has_any(bits, AliasScopeINTELMask) +
                 has_any(bits, NoAliasINTELMask));
}

void check_memory(const Module& module, const Inst& inst) {
  if (inst.is(Role::Derived)) return check_access_chain(module, inst);
  switch (inst.op) {
    case Op::PredicatedLoadINTEL:
    case Op::PredicatedStoreINTEL: return check_predicated_access(module, inst);
    case Op::CopyMemory:
    case Op::CopyMemorySized: return check_copy(module, inst);
    case Op::ArrayLength:
    case Op::UntypedArrayLengthKHR: return check_array_length(module, inst);
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff: return check_pointer_comparison(module, inst);
    case Op::RawAccessChainNV: return check_raw_access_chain(inst);
    case Op::BufferPointerEXT: return check_buffer_pointer(module, inst);
    default: return;
  }
}

}  // namespace spur::val
