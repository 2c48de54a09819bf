// Type declarations.
#include <algorithm>

#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Capability;

void check_int(const Module& module, const Type& type) {
  const uint32_t width = type.word(2);
  const uint32_t signedness = type.word(3);
  module.check_extra_if(width != 32, [&] {
    require(signedness <= 1, type, "Signedness must be 0 or 1");
    require(signedness == 0 || !module.has(Kernel), type, "a kernel's integers have Signedness 0");
  });
  require(width != 0, type, "an integer needs at least one bit");
  if (width == 32 || (module.has(ArbitraryPrecisionIntegersALTERA) && !one_of(width, 8U, 16U, 64U)))
    return;
  switch (width) {
    case 4: return require_capability(module, type, Int4TypeINTEL, "a 4-bit integer");
    case 8:
      if (module.has(StorageBuffer8BitAccess, StoragePushConstant8,
                     WorkgroupMemoryExplicitLayout8BitAccessKHR))
        return;
      return require_capability(module, type, Int8, "an 8-bit integer");
    case 16:
      if (module.has(StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
                     WorkgroupMemoryExplicitLayout16BitAccessKHR) ||
          module.has(Extension::SPV_AMD_gpu_shader_int16))
        return;
      return require_capability(module, type, Int16, "a 16-bit integer");
    case 64: return require_capability(module, type, Int64, "a 64-bit integer");
    default: reject(type, "an integer cannot have {} bits", width);
  }
}

uint32_t width_of(FPEncoding encoding) {
  switch (encoding) {
    case FPEncoding::BFloat16KHR: return 16;
    case FPEncoding::Float6E2M3EXT:
    case FPEncoding::Float6E3M2EXT: return 6;
    case FPEncoding::Float4E2M1EXT: return 4;
    default: return 8;
  }
}

void check_float(const Module& module, const Type& type) {
  const auto [width, encoding] = type.operands<2>();
  if (encoding) {
    const uint32_t needed = width_of(encoding.as<FPEncoding>());
    return require(width.literal() == needed, type, "this encoding has {} bits", needed);
  }
  switch (width.literal()) {
    case 16:
      if (module.has(Float16Buffer, StorageBuffer16BitAccess, StoragePushConstant16,
                     StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR) ||
          module.has(Extension::SPV_AMD_gpu_shader_half_float) ||
          module.has(Extension::SPV_AMD_gpu_shader_half_float_fetch))
        return;
      return require_capability(module, type, Float16, "a 16-bit float");
    case 32: return;
    case 64: return require_capability(module, type, Float64, "a 64-bit float");
    default: reject(type, "a float without an encoding cannot have {} bits", width.literal());
  }
}

void check_vector(const Module& module, const Type& type) {
  const auto [component, count] = type.operands<2>();
  expect_type(component, module.has(MaskedGatherScatterINTEL) ? kScalar | kPointer : kScalar);
  if (type.is(Op::TypeVectorIdEXT)) {
    if (!module.has(LongVectorEXT)) expect_type(component, kNumber);
    expect(count, kInt32.constant());
    return require(count->integer() != 0, count, "cannot be 0");
  }
  const uint32_t lanes = type.lanes;
  if ((lanes >= 2 && lanes <= 4) || (lanes != 0 && module.has(LongVectorEXT, VectorAnyINTEL)))
    return;
  require(one_of(lanes, 8U, 16U), type, "[None-12295] a vector cannot have {} components", lanes);
  require(module.has(Vector16), type,
          "[None-12295] a vector of 8 or 16 components needs the Vector16 capability");
}

void check_matrix(const Type& type) {
  expect_type(type.operand(0), kFloatVector);
  require(type.lanes >= 2 && type.lanes <= 4, type, "a matrix has 2, 3 or 4 columns, not {}",
          type.lanes);
}

[[gnu::always_inline]] inline void check_part(Operand part) {
  require(part->is(Role::TypeName), part, "must be a type");
  require(!part->is(Op::TypeVoid, Op::TypeFunction), part, "cannot be void or a function type");
}

[[gnu::noinline]] void check_array(const Module& module, const Type& type) {
  const auto [element, length] = type.operands<2>();
  check_part(element);
  require(!module.is_vulkan || !element->is(Op::TypeRuntimeArray), element,
          "[OpTypeRuntimeArray-04680] cannot be a runtime array");
  require(!module.is_shader() || !element->is_block() ||
              !type.has(Decoration::ArrayStride, Decoration::ArrayStrideIdEXT),
          type, "an array of blocks cannot have a stride");
  if (!length) return;
  expect(length, kInt.constant());
  const int64_t value = length->signed_integer().value_or(1);
  require(value > 0 || (value != 0 && length.type().is(kUint)), length, "must be at least 1");
}

void check_vulkan_struct(const Module& module, const Type& type) {
  for (Operand member = type.operand(0); member; member = member.next()) {
    if (!member->is(Op::TypeRuntimeArray)) continue;
    require(!member.next(), member,
            "[OpTypeRuntimeArray-04680] is a runtime array, so it must be the last member");
    require(type.is_block(), type,
            "[OpTypeRuntimeArray-04680] a struct with a runtime array must be a Block or a "
            "BufferBlock");
  }
  if (module.options.before_hlsl_legalization ||
      !type.holds(Content::Opaque, Content::OpaqueNonDescriptor))
    return;
  module.check_extra_if(!type.holds(Content::ImageOrSampler), [&] {
    if (module.has(DescriptorHeapEXT)) {
      require(!type.holds(Content::OpaqueNonDescriptor), type,
              "[DescriptorHeapEXT-11482] a struct can hold no opaque types but descriptors");
    } else {
      require(!type.holds(Content::Opaque), type,
              "[None-04667] a struct cannot hold an opaque type");
    }
  });
}

[[gnu::noinline]] void check_struct(const Module& module, const Type& type) {
  const ValidationLimits& limits = module.options.limits;
  require(type.operand_count() <= limits.struct_members, type,
          "has {} members, over the limit of {}", type.operand_count(), limits.struct_members);
  require(module.types[type.slot].struct_depth <= limits.struct_depth, type,
          "nests structs deeper than the limit of {}", limits.struct_depth);
  const bool is_block = type.is_block();
  for (Operand member = type.operand(0); member; member = member.next()) {
    check_part(member);
    require(!member->is(Role::BuiltInBlock), member,
            "holds built-ins, so it cannot be inside another struct");
    require(!is_block || !member->holds(Content::Block), member,
            "is or holds a block, so it cannot be inside another");
  }
  for (const Type* member : type.members().after(type.operand_count())) {
    require(member->is(Role::TypeName) && !member->is(Op::TypeVoid, Op::TypeFunction) &&
                *member != type,
            type, "is continued with {}, which cannot be a member", *member);
  }
  if (type.is(Role::BuiltInBlock)) {
    for (const Decorations& member : module.members_of(type))
      require(member.has(Decoration::BuiltIn), type,
              "either all members are built-ins, or none is");
  }
  if (module.is_vulkan) check_vulkan_struct(module, type);
}

void check_forward_pointer(const Module& module, const Inst& inst) {
  const auto [pointer, storage] = inst.operands<2>();
  expect_type(pointer, kPointer);
  require(pointer->index > inst.index, pointer, "is already defined");
  require(pointer->storage() == storage.as<StorageClass>(), pointer, "is not {:a} pointer",
          storage.as<StorageClass>());
  require(!pointer->is(Op::TypePointer) || pointer->pointee().is(Op::TypeStruct), pointer,
          "must point to a struct");
  require(!module.is_vulkan || pointer->storage() == StorageClass::PhysicalStorageBuffer, pointer,
          "[OpTypeForwardPointer-04711] must be a PhysicalStorageBuffer pointer");
}

void check_function_type(const Module& module, const Type& type) {
  const auto [returned, parameters] = type.operands<2>();
  const uint32_t limit = module.options.limits.function_arguments;
  require(returned->is(Role::TypeName) && !returned->is(Op::TypeFunction), returned,
          "must be a type that values have");
  require(parameters.remaining() <= limit, type, "has {} parameters, over the limit of {}",
          parameters.remaining(), limit);
  for (Operand parameter = parameters; parameter; parameter = parameter.next())
    check_part(parameter);
}

// SPIRV-Tools honours this extension, which is not registered.
bool waives_unique_types(const Module& module) {
  for (const Inst& inst : module.insts) {
    if (facts_of(inst.op).section > Section::Extensions) break;
    if (inst.is(Op::Extension) && inst.string(1) == "SPV_VALIDATOR_ignore_type_decl_unique")
      return true;
  }
  return false;
}

uint32_t hash_of(const Type& type) {
  uint32_t hash = type.words[0];
  for (uint32_t at = 2; at < type.word_count; ++at) hash = hash * 0x9E3779B1 + type.words[at];
  return hash_combine(hash, 0);
}

// A module has few types that must be unique, so these bits of their hashes usually differ.
bool may_have_twins(const Module& module) {
  enum class Bit : uint32_t {};
  constexpr uint32_t kBits = 1024;
  EnumSet<Bit, kBits> seen;
  for (const TypeInfo& info : module.types) {
    if (may_be_declared_again(info.type->op)) continue;
    const auto bit = static_cast<Bit>(hash_of(*info.type) % kBits);
    if (seen.contains(bit)) return true;
    seen.insert(bit);
  }
  return false;
}

}  // namespace

void check_pointer_type(const Module& module, const Type& type) {
  using enum StorageClass;
  const StorageClass storage = type.storage();
  if (type.is(Op::TypePointer))
    require(type.pointee().is(Role::TypeName), type.operand(1), "must be a type");
  if (type.pointee().is(Op::TypeFunction))
    require_capability(module, type, FunctionPointersINTEL, "a pointer to a function");
  require_extra(
      module,
      !type.pointee().holds(Content::RayState) || one_of(storage, Private, StorageClass::Function),
      type, "ray queries and hit objects can only be in Private or Function memory");
  if (!module.is_vulkan) return;
  check_storage_class(module, type, storage);
  if (type.is(Op::TypePointer)) return;
  require(one_of(storage, Image, UniformConstant, Workgroup, StorageBuffer, Uniform, PushConstant,
                 PhysicalStorageBuffer),
          type, "[OpTypeUntypedPointerKHR-11417] an untyped pointer cannot point into {} memory",
          storage);
  if (storage == Workgroup)
    require_capability(module, type, WorkgroupMemoryExplicitLayoutKHR,
                       "an untyped Workgroup pointer");
  if (one_of(storage, Image, UniformConstant))
    require_capability(module, type, DescriptorHeapEXT, "an untyped pointer to a resource");
}

void check_type(const Module& module, const Inst& type) {
  switch (type.op) {
    case Op::TypeInt: return check_int(module, type);
    case Op::TypeFloat: return check_float(module, type);
    case Op::TypeVector:
    case Op::TypeVectorIdEXT: return check_vector(module, type);
    case Op::TypeMatrix: return check_matrix(type);
    case Op::TypeArray:
    case Op::TypeRuntimeArray: return check_array(module, type);
    case Op::TypeStruct: return check_struct(module, type);
    case Op::TypeStructContinuedINTEL: return check_continuation(module, type, Op::TypeStruct);
    case Op::TypeForwardPointer: return check_forward_pointer(module, type);
    case Op::TypeFunction: return check_function_type(module, type);
    case Op::TypeImage:
    case Op::TypeSampledImage: return check_image_type(module, type);
    case Op::TypeBufferEXT:
      return require(one_of(type.operand(0).as<StorageClass>(), StorageClass::StorageBuffer,
                            StorageClass::Uniform),
                     type, "a buffer is in StorageBuffer or Uniform memory");
    default: return;
  }
}

void check_unique_types(Module& module) {
  if (!may_have_twins(module)) return;
  std::optional<bool> is_waived;
  HashIndex seen;
  seen.reset(std::min(module.types.size(), 24U));
  for (const TypeInfo& info : module.types) {
    const Type& type = *info.type;
    if (may_be_declared_again(type.op)) continue;
    uint32_t& first = seen.find_or_add(hash_of(type), [&](uint32_t index) {
      const Type& other = module.by_index[index];
      return other.words[0] == type.words[0] &&
             std::equal(type.words + 2, type.words + type.word_count, other.words + 2);
    });
    if (first == 0) {
      first = type.index;
    } else {
      if (!is_waived) is_waived = waives_unique_types(module);
      module.attempt([&] {
        module.check_extra_if(*is_waived, [&] {
          reject(type, "declares the same type as {}", module.by_index[first]);
        });
      });
    }
  }
}

}  // namespace spur::val
