#include "analysis/type_layouts.hpp"

namespace spur::ir {
namespace {

// A specialization constant counts with its default, as it does for the validator.
std::optional<uint64_t> default_value(Inst length) {
  if (!length.is(Op::Constant, Op::SpecConstant)) return std::nullopt;
  return length.raw_operands().back().value != 0 && length.operand_count() > 1
             ? UINT32_MAX
             : length.raw_operands()[0].value;
}

}  // namespace

Vec<MemberLayout> member_layouts(Type structure) {
  Vec<MemberLayout> members(structure.element_count());
  for (const Annotation annotation : structure.annotations()) {
    if (!annotation.is(Op::MemberDecorate) || annotation.member() >= members.size()) continue;
    MemberLayout& member = members[annotation.member()];
    if (annotation.kind() == Decoration::Offset) member.offset = annotation.value();
    if (annotation.kind() == Decoration::MatrixStride) member.matrix_stride = annotation.value();
    if (annotation.kind() == Decoration::RowMajor) member.is_row_major = true;
  }
  return members;
}

void TypeLayouts::add(Type type) {
  if (type.is_pointer()) return;
  layouts_.push_back(describe(type));
  ordinals_.set(type, layouts_.size() - 1);
}

TypeLayout TypeLayouts::describe(Type type) const {
  if (type.is_matrix())
    return TypeLayout::of_matrix((*this)[type.element(0)], type.element_count());
  if (type.is_any_array()) {
    const Annotation stride = type.decoration(Decoration::ArrayStride);
    return TypeLayout::of_array((*this)[type.element(0)], default_value(type.length()),
                                stride ? std::optional(stride.value()) : std::nullopt);
  }
  if (type.has_unknown_lanes()) {
    const uint64_t lanes = default_value(Binary(type).right()).value_or(1);
    return TypeLayout::of_numbers(type.element(0).width() / 8, static_cast<uint32_t>(lanes));
  }
  if (!type.is_struct()) return TypeLayout::of_numbers(type.lane_type().width() / 8, type.lanes());
  TypeLayout layout = TypeLayout::of_struct();
  uint32_t index = 0;
  for (const MemberLayout member : member_layouts(type))
    layout.add_member((*this)[type.element(index++)], member);
  return layout;
}

}  // namespace spur::ir
