// Variables.
#include "semantics/storage.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

struct Variable {
  const Inst& inst;
  const Type& type;  // Of the object; kNothing for an untyped variable without one.
  StorageClass storage;
};

[[gnu::always_inline]] inline Operand initializer_of(const Inst& variable) {
  return variable.at(variable.is(Op::UntypedVariableKHR) ? 5 : 4);
}

void check_initializer(const Module& module, const Variable& variable) {
  const Operand value = initializer_of(variable.inst);
  const StorageClass storage = variable.storage;
  require(value->is(Role::Constant, Role::GlobalVariable), value,
          "must be a constant or a global variable");
  expect(value, variable.type);
  if (module.is_vulkan) {
    require(storage != Workgroup || value->is(Op::ConstantNull), value,
            "[OpVariable-04734] must be OpConstantNull for Workgroup memory");
    require(one_of(storage, Output, Private, StorageClass::Function, Workgroup), variable.inst,
            "[OpVariable-04651] {:a} variable cannot have an initializer", storage);
  }
  require(
      !one_of(storage, Input, TaskPayloadWorkgroupEXT, HitObjectAttributeNV, HitObjectAttributeEXT),
      variable.inst, "{:a} variable cannot have an initializer", storage);
}

void check_booleans(const Module& module, const Variable& variable) {
  if (one_of(variable.storage, Input, Output)) {
    return require(variable.inst.has(Decoration::BuiltIn) ||
                       module.innermost(variable.type).is(Role::BuiltInBlock),
                   variable.inst,
                   "[Input-07290] only built-in inputs and outputs can hold booleans");
  }
  require(one_of(variable.storage, Workgroup, CrossWorkgroup, Private, StorageClass::Function,
                 UniformConstant, RayPayloadKHR, IncomingRayPayloadKHR, HitAttributeKHR,
                 CallableDataKHR, IncomingCallableDataKHR, TaskPayloadWorkgroupEXT,
                 HitObjectAttributeNV, HitObjectAttributeEXT, NodePayloadAMDX),
          variable.inst, "booleans have no size, so {} memory cannot hold them", variable.storage);
}

void check_held_pointer(const Module& module, const Variable& variable) {
  const Type& held = module.innermost(variable.type);
  if (module.relaxes_pointers) return;
  if (held.is(kPointer)) {
    require(module.allows_variable_pointer(held.storage()), variable.inst,
            "cannot hold {:a} pointer, for which this module has no variable pointers",
            held.storage());
  } else {
    require(module.has_variable_pointers(), variable.inst,
            "cannot hold logical pointers without variable pointers");
  }
  require(one_of(variable.storage, StorageClass::Function, Private), variable.inst,
          "only Function and Private variables can hold logical pointers");
}

void check_narrow(const Module& module, const Variable& variable) {
  using enum Capability;
  const auto check = [&](Content content, int bits, bool is_enabled) {
    require(is_enabled || !variable.type.holds(content), variable.inst,
            "this module's capabilities do not allow {}-bit numbers in {} memory", bits,
            variable.storage);
  };
  const auto check_both = [&](Capability for_bytes, Capability for_halves) {
    check(Content::Narrow8, 8, module.has(for_bytes));
    check(Content::Narrow16, 16, module.has(for_halves));
  };
  const bool is_buffer_block = variable.type.without_array().has(Decoration::BufferBlock);
  switch (variable.storage) {
    case Uniform:
      if (!is_buffer_block)
        return check_both(UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess);
      [[fallthrough]];
    case StorageBuffer: return check_both(StorageBuffer8BitAccess, StorageBuffer16BitAccess);
    case PushConstant: return check_both(StoragePushConstant8, StoragePushConstant16);
    case Input:
    case Output: return check_both(Int8, StorageInputOutput16);
    case Workgroup:
      return check_both(WorkgroupMemoryExplicitLayout8BitAccessKHR,
                        WorkgroupMemoryExplicitLayout16BitAccessKHR);
    default: check(Content::Narrow8, 8, false); check(Content::Narrow16, 16, false);
  }
}

void check_vulkan_runtime_array(const Module& module, const Variable& variable) {
  const Inst& inst = variable.inst;
  if (variable.type.is(Op::TypeRuntimeArray)) {
    require(module.has(Capability::RuntimeDescriptorArray), inst,
            "[OpTypeRuntimeArray-04680] a runtime array variable needs the RuntimeDescriptorArray "
            "capability");
    require(one_of(variable.storage, StorageBuffer, Uniform, UniformConstant), inst,
            "[OpTypeRuntimeArray-04680] a runtime array of descriptors cannot be in {} memory",
            variable.storage);
  }
  const Type& type = variable.type;
  if (!type.member(type.member_count() - 1).is(Op::TypeRuntimeArray)) return;
  require(one_of(variable.storage, StorageBuffer, Uniform, ShaderRecordBufferKHR), inst,
          "[OpTypeRuntimeArray-04680] {} memory cannot hold a runtime array", variable.storage);
  require(variable.storage != StorageBuffer || type.has(Decoration::Block), inst,
          "[OpTypeRuntimeArray-04680] a storage buffer with a runtime array must be a Block");
}

// Offsets, strides and locations do not follow specialization. The letter of the rule also forbids
// such an array where it moves nothing and is common: at the end of a block, and in a payload.
void check_specialized_arrays(const Module& module, const Variable& variable) {
  if (one_of(variable.storage, StorageClass::Function, Private, TaskPayloadWorkgroupEXT) ||
      is_ray_payload(variable.storage) ||
      (variable.storage == Workgroup && !variable.type.has(Decoration::Block)))
    return;
  const Type* inner = &variable.type.without_array();
  // The first array of an input or an output may be one of vertices.
  if (one_of(variable.storage, Input, Output)) inner = &inner->without_array();
  require_extra(
      module, !inner->holds(inner->is_block() ? Content::MovableByArray : Content::SpecSizedArray),
      variable.inst,
      "[Function-04681] in {} memory, an array that is sized by a specialization constant must be "
      "the "
      "variable, or end its block",
      variable.storage);
}

void check_vulkan_resource(const Variable& variable) {
  const Inst& inst = variable.inst;
  const Type& resource = variable.type.without_array();
  switch (variable.storage) {
    case UniformConstant:
      return require(resource.is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage,
                                 Op::TypeAccelerationStructureKHR, Op::TypeTensorARM),
                     inst,
                     "[UniformConstant-04655] must be an image, a sampler, an acceleration "
                     "structure, a tensor, "
                     "or an array of one of these");
    case Uniform:
    case StorageBuffer:
      return require(resource.is(Op::TypeStruct), inst,
                     "[Uniform-06807] a buffer must be a struct, or an array of structs");
    case PushConstant:
      return require(variable.type.is(Op::TypeStruct), inst,
                     "[PushConstant-06808] push constants must be a struct");
    default: return;
  }
}

[[gnu::noinline]] void check_tile_memory(const Variable& variable) {
  const Inst& inst = variable.inst;
  const Type& resource = variable.type.without_array();
  const bool is_image = resource.is(Op::TypeImage);
  const Dim dim = resource.operand(1).as<Dim>();
  if (variable.storage == TileImageEXT) {
    return require(is_image && dim == Dim::TileImageDataEXT, inst,
                   "[None-08724] TileImageEXT memory holds only tile images");
  }
  require(!is_image || dim == Dim::k2D, inst,
          "[OpTypeImage-10693] a tile attachment must be two-dimensional");
  require(!is_image || resource.operand(5).literal() != 0, inst,
          "[OpTypeImage-10694] a tile attachment must have Sampled 1 or 2");
  require(inst.has(Decoration::DescriptorSet) && inst.has(Decoration::Binding), inst,
          "[TileAttachmentQCOM-10695] a tile attachment needs a DescriptorSet and a Binding");
}

void check_vulkan_untyped(const Variable& variable) {
  const Inst& inst = variable.inst;
  require(variable.storage == UniformConstant, inst,
          "[OpUntypedVariableKHR-11167] needs a Data Type");
  require(one_of(inst.decorations.value(Decoration::BuiltIn), raw(BuiltIn::SamplerHeapEXT),
                 raw(BuiltIn::ResourceHeapEXT)),
          inst, "[OpUntypedVariableKHR-11347] needs a Data Type, unless it is a descriptor heap");
}

void check_vulkan(const Module& module, const Variable& variable) {
  const Inst& inst = variable.inst;
  const Type& type = variable.type;
  const StorageClass storage = variable.storage;
  if (type && storage != StorageClass::Function) check_vulkan_resource(variable);
  require(storage != TileImageEXT || inst.has(Decoration::Location), inst,
          "[TileImageEXT-08723] a tile image needs a Location");
  if (!one_of(storage, Input, Output)) {
    require(!inst.has(Decoration::Invariant) && (inst.block != 0 || !type.is(Role::InvariantBlock)),
            inst, "[Invariant-04677] only inputs and outputs can be Invariant");
  } else {
    require(!type.holds(Content::BFloat16), inst,
            "[OpTypeFloat-10370] inputs and outputs cannot hold bfloat16");
    require(!type.holds(Content::Float8, Content::Microscaling), inst,
            "[OpTypeFloat-10823] inputs and outputs cannot hold 8-bit floats");
  }
  if (type.holds(Content::RuntimeArray)) check_vulkan_runtime_array(module, variable);
  if (type.holds(Content::SpecSizedArray)) check_specialized_arrays(module, variable);
  if (!module.has(Capability::LongVectorEXT)) return;
  require(!type.holds(Content::LongVector) ||
              one_of(storage, StorageClass::Function, Private, Uniform, Workgroup, StorageBuffer,
                     PushConstant, ShaderRecordBufferKHR),
          inst, "[Type-12297] {} memory cannot hold vectors of more than four components", storage);
  require(!type.holds(Content::SpecSizedVector) || !type.holds(Content::Block), inst,
          "[Function-12294] a block cannot hold a vector whose size is specialized");
}

void check_declaration(const Variable& variable) {
  const Inst& inst = variable.inst;
  const StorageClass storage = variable.storage;
  const bool is_untyped = inst.is(Op::UntypedVariableKHR);
  expect(inst.result(), declared_by(is_untyped ? Op::TypeUntypedPointerKHR : Op::TypePointer));
  require(inst.type().storage() == storage, inst.result(), "must point into {} memory", storage);
  require(!one_of(storage, Generic, PhysicalStorageBuffer), inst, "no variable can be in {} memory",
          storage);
  if (storage == StorageClass::Function) {
    require(inst.block != 0, inst,
            "only a variable in a function can have the Function storage class");
  } else {
    require(inst.block == 0, inst, "a variable in a function must have the Function storage class");
  }
  if (!is_untyped) return;
  require(!variable.type || variable.type.is(Role::TypeName), inst.operand(1), "must be a type");
  require(variable.type || !one_of(storage, StorageClass::Function, Private, Workgroup), inst,
          "{:a} variable needs a Data Type", storage);
}

// Rules for what few variables hold.
[[gnu::noinline]] void check_special_numbers(const Module& module, const Variable& variable) {
  const Inst& inst = variable.inst;
  const Type& type = variable.type;
  if (type.holds(Content::Narrow8, Content::Narrow16)) check_narrow(module, variable);
  if (type.pointee().holds(Content::Narrow8, Content::Narrow16) &&
      type.storage() != PhysicalStorageBuffer)
    check_narrow(module, {inst, type.pointee(), type.storage()});
  require(!type.holds(Content::SubByteFloat) ||
              one_of(variable.storage, StorageClass::Function, Private),
          inst, "only Function and Private variables can hold 4- and 6-bit floats");

  if (!module.is_shader() || one_of(variable.storage, StorageClass::Function, Private)) return;
  require(!type.holds(Content::CooperativeMatrix), inst,
          "only Function and Private variables can hold cooperative matrices");
  module.check_extra_if(!module.is_vulkan, [&] {
    require(!type.holds(Content::IdSizedVector) || module.has(Capability::LongVectorEXT), inst,
            "only Function and Private variables can hold cooperative vectors");
  });
}

}  // namespace

void check_variable(const Module& module, const Inst& inst) {
  const Variable variable = {inst, data_type(inst), inst.at(3).as<StorageClass>()};
  const Type& type = variable.type;
  check_storage_class(module, inst, variable.storage);
  if (initializer_of(inst) && type) check_initializer(module, variable);
  if (inst.is(Op::UntypedVariableKHR) && module.is_vulkan && !type) check_vulkan_untyped(variable);
  check_declaration(variable);
  if (type.holds(Content::Bool)) check_booleans(module, variable);
  if (type.holds(Content::LogicalPointer)) check_held_pointer(module, variable);
  if (one_of(variable.storage, TileImageEXT, TileAttachmentQCOM)) {
    module.check_extra_if(variable.storage == TileImageEXT && inst.is(Op::UntypedVariableKHR),
                          [&] { check_tile_memory(variable); });
  }
  if (module.is_vulkan) check_vulkan(module, variable);
  if (type.is(kPointer) || type.holds(Content::Narrow8, Content::Narrow16, Content::SubByteFloat,
                                      Content::CooperativeMatrix, Content::IdSizedVector))
    check_special_numbers(module, variable);
}

}  // namespace spur::val
