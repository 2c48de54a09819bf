#include "reflect/types.hpp"

#include <algorithm>

#include "reflect/glsl_names.hpp"
#include "semantics/effects.hpp"
#include "semantics/locations.hpp"
#include "support/failure.hpp"

namespace spur::reflection {
namespace {

constexpr uint32_t kMostDimensions = 255;
// Sizes stop growing here, as those of TypeLayout do.
constexpr uint64_t kHuge = uint64_t{1} << 40;

bool is_physical_pointer(const InstView& type) {
  return type.op() == Op::TypePointer && type.word(2) == raw(StorageClass::PhysicalStorageBuffer);
}

uint32_t width_of(const InstView& scalar) {
  return one_of(scalar.op(), Op::TypeInt, Op::TypeFloat) ? scalar.word(2) : 32;
}

}  // namespace

Types::Types(const ModuleIndex& module) : module_(module) {
  for (const InstView& inst : module.view().instructions()) {
    if (is_type(inst.op()) && inst.result_id() != 0) facts_[inst.result_id()] = measure(inst);
  }
}

// A pointer that was declared forward has the defaults.
const Types::Facts& Types::facts(const InstView& type) const {
  static const Facts kOfHandle;
  const auto found = facts_.find(type.result_id());
  return found == facts_.end() ? kOfHandle : found->second;
}

Types::Facts Types::measure(const InstView& type) const {
  switch (type.op()) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat: return {TypeLayout::of_numbers(width_of(type) / 8, 1)};
    case Op::TypeVector:
    case Op::TypeVectorIdEXT: {
      const uint32_t width = width_of(module_.operand(type, 2));
      const uint32_t lanes = type.op() == Op::TypeVector
                                 ? type.word(3)
                                 : saturate(module_.value_of(type.word(3)).value_or(1));
      return {TypeLayout::of_numbers(width / 8, lanes), 0, locations_taken(width, lanes)};
    }
    case Op::TypeMatrix: {
      const Facts& column = facts(module_.operand(type, 2));
      return {TypeLayout::of_matrix(column.layout, type.word(3)), 0,
              saturate(uint64_t{column.locations} * type.word(3))};
    }
    case Op::TypeArray:
    case Op::TypeRuntimeArray: return measure_array(type);
    case Op::TypeStruct: return measure_struct(type);
    default: return {};
  }
}

Types::Facts Types::measure_array(const InstView& type) const {
  const Facts& element = facts(module_.operand(type, 2));
  if (element.dimensions == kMostDimensions)
    fail(ErrorKind::LimitExceeded, "an array has more than {} dimensions", kMostDimensions);
  const uint64_t length = saturate(dimension_of(type).length);
  const std::optional<uint32_t> stride = module_.find(type.result_id(), Decoration::ArrayStride);
  return {TypeLayout::of_array(element.layout, length != 0 ? std::optional(length) : std::nullopt,
                               stride),
          std::min(length * stride.value_or(0), kHuge), saturate(length * element.locations),
          element.dimensions + 1};
}

Types::Facts Types::measure_struct(const InstView& type) const {
  Facts whole{.layout = TypeLayout::of_struct(), .locations = 0};
  for (uint32_t member = 0; member + 2 < type.word_count(); ++member) {
    const Facts& part = facts(module_.operand(type, 2 + member));
    const MemberLayout layout = layout_of_member(type, member);
    whole.layout.add_member(part.layout, layout);
    whole.declared_size =
        std::clamp(layout.offset + size_of_member(type, member), whole.declared_size, kHuge);
    whole.locations = saturate(uint64_t{whole.locations} + part.locations);
  }
  return whole;
}

MemberLayout Types::layout_of_member(const InstView& structure, uint32_t member) const {
  const uint32_t id = structure.result_id();
  return {module_.find(id, Decoration::Offset, member).value_or(0),
          module_.find(id, Decoration::MatrixStride, member).value_or(0),
          module_.has(id, Decoration::RowMajor, member)};
}

uint64_t Types::size_of_member(const InstView& structure, uint32_t member) const {
  const InstView& type = module_.operand(structure, 2 + member);
  if (is_array(type) || type.op() == Op::TypeStruct) return facts(type).declared_size;
  const MemberLayout layout = layout_of_member(structure, member);
  const uint64_t size = facts(type).layout.footprint(layout, kScalarRules).size;
  return type.op() == Op::TypeMatrix ? round_up(size, std::max(layout.matrix_stride, 1U)) : size;
}

Reflection::Dimension Types::dimension_of(const InstView& array) const {
  if (array.op() == Op::TypeRuntimeArray) return {};
  const InstView& length = module_.operand(array, 3);
  return {module_.value_of(length.result_id()).value_or(0),
          length.op() == Op::Constant ? 0 : length.result_id()};
}

const InstView& Types::without_arrays(const InstView& type) const {
  const InstView* inner = &type;
  while (is_array(*inner)) inner = &module_.operand(*inner, 2);
  return *inner;
}

// A pointer to a struct has the struct's name, as a buffer reference has in GLSL.
std::string Types::name_of(const InstView& type) const {
  const InstView& inner = without_arrays(type);
  if (inner.op() != Op::TypePointer) return glsl_name(module_, inner);
  const InstView* pointee = module_.view().definition(inner.word(3));
  if (!pointee || without_arrays(*pointee).op() == Op::TypePointer) return "Pointer";
  std::string name = glsl_name(module_, without_arrays(*pointee));
  if (without_arrays(*pointee).op() == Op::TypeStruct) return name;
  for (; is_array(*pointee); pointee = &module_.operand(*pointee, 2))
    name += fmt::format("{}_", dimension_of(*pointee).length);
  return name + "Pointer";
}

Reflection::TypeUse Types::describe(const InstView& type) const {
  Reflection::TypeUse use{name_of(type)};
  const InstView* inner = &type;
  for (; is_array(*inner); inner = &module_.operand(*inner, 2))
    use.dimensions.push_back(dimension_of(*inner));
  use.is_pointer = is_physical_pointer(type);
  if (inner->op() == Op::TypeStruct) use.id = inner->result_id();
  if (is_physical_pointer(*inner)) use.id = type.word(use.is_pointer ? 3 : 2);
  return use;
}

Reflection::Member Types::describe_member(const InstView& structure, uint32_t member) const {
  const InstView& type = module_.operand(structure, 2 + member);
  const auto find = [&](Decoration kind) {
    return module_.find(structure.result_id(), kind, member);
  };
  return {.name = module_.label_of_member(structure.result_id(), member),
          .type = describe(type),
          .offset = find(Decoration::Offset),
          .size = size_of_member(structure, member),
          .array_stride = module_.find(type.result_id(), Decoration::ArrayStride),
          .matrix_stride = find(Decoration::MatrixStride),
          .is_row_major = find(Decoration::RowMajor).has_value(),
          .location = find(Decoration::Location)};
}

std::map<uint32_t, Reflection::Type> Types::describe_all() const {
  std::map<uint32_t, Reflection::Type> all;
  const auto add = [&](const InstView& type) {
    const auto [place, is_new] = all.try_emplace(type.result_id());
    if (!is_new) return;
    Reflection::Type& described = place->second = {name_of(type)};
    for (uint32_t member = 0; type.op() == Op::TypeStruct && member + 2 < type.word_count();
         ++member)
      described.members.push_back(describe_member(type, member));
    if (is_array(type) || is_physical_pointer(type)) described.indirect = describe(type);
    if (!is_array(type)) return;
    described.indirect->id = type.word(2);
    described.array_stride = module_.find(type.result_id(), Decoration::ArrayStride);
  };
  for (const InstView& type : module_.view().instructions()) {
    if (type.op() == Op::TypeStruct) add(type);
    if (is_physical_pointer(type)) add(module_.operand(type, 3));
    if (is_array(type) && is_physical_pointer(without_arrays(type))) add(module_.operand(type, 2));
  }
  return all;
}

}  // namespace spur::reflection
