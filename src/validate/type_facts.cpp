// Works out a type's properties from those of its parts, so that no rule has to walk a type.
#include <algorithm>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

// A scalar's shape becomes its vector's, and its cooperative matrix's, by a shift.
constexpr uint32_t kVectorShift = 4;
constexpr uint32_t kCooperativeShift = 7;
static_assert(raw(Shape::Bool) << kVectorShift == raw(Shape::BoolVector));
static_assert(raw(Shape::Signed) << kCooperativeShift == raw(Shape::SignedCooperative));

template <typename... Contents>
void add(Type& type, Contents... contents) {
  type.contents |= (raw(contents) | ...);
}

Content content_of(FPEncoding encoding) {
  if (encoding == FPEncoding::BFloat16KHR) return Content::BFloat16;
  return one_of(encoding, FPEncoding::Float8E4M3EXT, FPEncoding::Float8E5M2EXT)
             ? Content::Float8
             : Content::Microscaling;
}

void describe_number(const Module& module, Type& type, TypeInfo& info) {
  const bool is_float = type.is(Op::TypeFloat);
  const Shape integer = type.word(3) == 1 ? Shape::Signed : Shape::Unsigned;
  type.shape = raw(is_float ? Shape::Float : integer);
  type.width = std::min<uint32_t>(type.word(2), UINT16_MAX);
  type.lanes = 1;
  info.widest_scalar = type.width / 8;
  if (is_float && type.word_count > 3) {
    add(type, content_of(type.operand(1).as<FPEncoding>()));
    if (type.width < 8) add(type, Content::SubByteFloat);
  } else if (module.is_shader()) {
    if (type.width == 8 && !module.has(Capability::Int8)) add(type, Content::Narrow8);
    if (type.width == 16 && !module.has(is_float ? Capability::Float16 : Capability::Int16))
      add(type, Content::Narrow16);
  }
}

void describe_pointer(const Module& module, Type& type, TypeInfo& info) {
  type.shape = raw(Shape::Pointer);
  type.lanes = 1;
  info.widest_scalar = module.pointer_width() / 8;
  if (type.storage() == StorageClass::PhysicalStorageBuffer) {
    add(type, Content::PhysicalPointer, Content::NoNullValue);
  } else if (module.has_logical_pointers()) {
    add(type, Content::LogicalPointer);
  }
}

// A part that is declared later can only be a forward pointer.
void include(const Module& module, Type& whole, TypeInfo& info, const Type& part) {
  if (&part >= &whole) {
    info.widest_scalar = std::max<uint32_t>(info.widest_scalar, module.pointer_width() / 8);
    if (module.has_logical_pointers()) add(whole, Content::PhysicalPointer, Content::NoNullValue);
  } else if (part.is(Role::TypeName)) {
    whole.contents |= part.contents;
    info.widest_scalar = std::max(info.widest_scalar, module.types[part.slot].widest_scalar);
    if (part.is(Op::TypeStruct) && whole.is(Op::TypeStruct))
      info.struct_depth = std::max(info.struct_depth, module.types[part.slot].struct_depth);
  }
}

void describe_vector(Type& type, const Type& component) {
  type.shape = component.is(kScalar) ? component.shape << kVectorShift : raw(Shape::PointerVector);
  type.width = component.width;
  if (type.is(Op::TypeVector)) {
    type.lanes = type.word(3);
  } else {
    const Inst& count = &type.link(3) < &type ? type.link(3) : kNothing;
    type.lanes = static_cast<uint32_t>(count.integer().value_or(0));
    add(type, Content::IdSizedVector);
    if (!count.integer()) add(type, Content::SpecSizedVector);
  }
  if (type.lanes > 4) add(type, Content::LongVector);
}

[[gnu::noinline]] void describe_homogeneous(Module& module, Type& type, TypeInfo& info) {
  include(module, type, info, type.element());
  const Type& element = &type.element() < &type ? type.element() : kNothing;
  switch (type.op) {
    case Op::TypeVector:
    case Op::TypeVectorIdEXT: describe_vector(type, element); break;
    case Op::TypeMatrix:
      if (element.is(kVector)) type.shape = raw(Shape::Matrix);
      type.width = element.width;
      type.lanes = type.word(3);
      add(type, Content::Matrix);
      break;
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
      if (element.is(kNumber)) type.shape = element.shape << kCooperativeShift;
      type.width = element.width;
      add(type, Content::CooperativeMatrix);
      break;
    case Op::TypeRuntimeArray:
      add(type, Content::RuntimeArray, Content::NoNullValue);
      [[fallthrough]];
    default:
      if (type.is_array()) module.aggregates.push_back(&type);
      if (element.holds(Content::SpecSizedArray)) add(type, Content::MovableByArray);
      info.innermost = element.is_array() ? &module.innermost(element) : &type.element();
      if (type.is(Op::TypeArray) && &type.link(3) < &type && type.link(3).is(Role::SpecConstant))
        add(type, Content::SpecSizedArray);
  }
}

[[gnu::noinline]] void describe_opaque(const Module& module, Type& type) {
  switch (type.op) {
    case Op::TypeSampledImage: add(type, Content::OpaqueNonDescriptor); [[fallthrough]];
    case Op::TypeImage:
    case Op::TypeSampler:
      add(type, Content::Descriptor, Content::ImageOrSampler, Content::NoNullValue);
      if (!module.has(Capability::BindlessTextureNV)) add(type, Content::Opaque);
      break;
    case Op::TypeTensorARM:
      add(type, Content::Descriptor, Content::Opaque);
      if (type.word_count < 5) add(type, Content::NoNullValue);
      break;
    case Op::TypeAccelerationStructureKHR:
    case Op::TypeBufferEXT:
      add(type, Content::Descriptor, Content::Opaque, Content::NoNullValue);
      break;
    case Op::TypeEvent:
    case Op::TypeDeviceEvent:
    case Op::TypeReserveId:
    case Op::TypeQueue: add(type, Content::Opaque, Content::OpaqueNonDescriptor); break;
    case Op::TypeRayQueryKHR:
    case Op::TypeHitObjectNV:
    case Op::TypeHitObjectEXT: add(type, Content::RayState); [[fallthrough]];
    default: add(type, Content::Opaque, Content::OpaqueNonDescriptor, Content::NoNullValue);
  }
}

void add_members(Module& module, Type& type, TypeInfo& info, Links members) {
  for (const Type* member : members) {
    if (type.holds(Content::SpecSizedArray)) add(type, Content::MovableByArray);
    include(module, type, info, *member);
  }
  type.lanes += members.size();
  module.members.resize(size_t{info.first_member} + type.lanes);
}

// The struct's links move to where those of its continuations can follow them.
[[gnu::noinline]] void continue_struct(Module& module, const Inst& continuation) {
  const Inst& previous = module.before(continuation);
  if (!previous.is(Op::TypeStruct, Op::TypeStructContinuedINTEL) || module.types.empty()) return;
  TypeInfo& info = module.types.back();
  Type& type = module.edit(*info.type);
  auto& links = module.continued_links;
  if (previous.is(Op::TypeStruct)) {
    links.reserve(module.view.words().size());
    const std::span own(type.links, type.word_count);
    type.links = links.end();
    links.append(own);
  }
  if (!type.is(Op::TypeStruct) || type.links + 2 + type.lanes != links.end()) return;
  links.append(std::span(continuation.links, continuation.word_count).subspan(1));
  --info.struct_depth;
  add_members(module, type, info, continuation.links_from(1));
  ++info.struct_depth;
  module.all_contents |= type.contents;
}

}  // namespace

[[gnu::noinline]] void describe_type(Module& module, Type& type) {
  if (type.is(Op::TypeStructContinuedINTEL)) return continue_struct(module, type);
  type.slot = module.types.size();
  TypeInfo& info = *module.types.extend(1) = {.type = &type, .innermost = &type};
  type.shape = raw(Shape::Other);
  type.contents = 0;
  switch (type.op) {
    case Op::TypeVoid:
      type.shape = raw(Shape::Void);
      add(type, Content::NoNullValue);
      break;
    case Op::TypeFunction: add(type, Content::NoNullValue, Content::NoValues); break;
    case Op::TypeBool:
      type.shape = raw(Shape::Bool);
      type.lanes = type.width = 1;
      add(type, Content::Bool);
      break;
    case Op::TypeInt:
    case Op::TypeFloat: describe_number(module, type, info); break;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR: describe_pointer(module, type, info); break;
    case Op::TypeVector:
    case Op::TypeVectorIdEXT:
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::TypeNodePayloadArrayAMDX:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: describe_homogeneous(module, type, info); break;
    case Op::TypeStruct:
      info.first_member = module.members.size();
      add_members(module, type, info, type.links_from(2));
      ++info.struct_depth;
      module.aggregates.push_back(&type);
      break;
    default: describe_opaque(module, type);
  }
  module.all_contents |= type.contents;
}

}  // namespace spur::val
