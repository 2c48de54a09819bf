#include "semantics/layout.hpp"

#include <algorithm>

namespace spur {
namespace {

constexpr uint64_t kHuge = uint64_t{1} << 40;

uint64_t vector_alignment(uint64_t scalar, uint64_t lanes, LayoutRules rules) {
  return rules == kScalarRules ? scalar : scalar * (lanes >= 3 ? 4 : std::max<uint64_t>(lanes, 1));
}

uint64_t aggregate_alignment(uint64_t of_parts, LayoutRules rules) {
  return rules == kExtendedRules ? round_up(of_parts, kVec4Size) : of_parts;
}

}  // namespace

TypeLayout TypeLayout::of_numbers(uint32_t scalar_size, uint32_t lanes) {
  TypeLayout layout;
  layout.size_ = std::max(scalar_size, 1U);
  layout.rows_ = lanes;
  return layout;
}

TypeLayout TypeLayout::of_matrix(const TypeLayout& column, uint32_t columns) {
  TypeLayout layout = column;
  layout.kind_ = Kind::Matrix;
  layout.columns_ = columns;
  return layout;
}

TypeLayout TypeLayout::of_handle(uint32_t size, uint32_t alignment) {
  TypeLayout layout;
  layout.kind_ = Kind::Handle;
  layout.size_ = layout.extent_ = size;
  std::ranges::fill(layout.alignment_, std::max(alignment, 1U));
  return layout;
}

TypeLayout TypeLayout::of_array(const TypeLayout& element, std::optional<uint64_t> length,
                                std::optional<uint64_t> stride) {
  TypeLayout layout = element;
  layout.is_array_ = true;
  layout.is_empty_ = !length;
  layout.stride_ = stride.value_or(0);
  if (!stride) return layout;
  layout.stride_bits_ |= *stride;
  layout.room_ = std::min(
      layout.room_, static_cast<int64_t>(std::min(*stride, kHuge) - element.to_last_element_));
  const uint64_t steps = std::min<uint64_t>(length.value_or(1) - 1, UINT32_MAX);
  const uint64_t span = std::min(steps * std::min<uint64_t>(*stride, UINT32_MAX), kHuge);
  layout.to_last_element_ = std::min(element.to_last_element_ + span, kHuge);
  return layout;
}

TypeLayout TypeLayout::of_struct() {
  TypeLayout layout;
  layout.kind_ = Kind::Struct;
  layout.size_ = 0;
  layout.alignment_[kExtendedRules] = kVec4Size;
  return layout;
}

void TypeLayout::add_member(const TypeLayout& type, MemberLayout member) {
  for (const LayoutRules rules : {kScalarRules, kStandardRules, kExtendedRules}) {
    alignment_[rules] =
        std::max(alignment_[rules], static_cast<uint32_t>(type.footprint(member, rules).alignment));
  }
  size_ = std::clamp(member.offset + type.footprint(member, kScalarRules).size, size_, kHuge);
  extent_ = std::clamp(member.offset + type.extent(member), extent_, kHuge);
}

Footprint TypeLayout::element_footprint(MemberLayout member, LayoutRules rules) const {
  if (kind_ == Kind::Handle || kind_ == Kind::Struct) return {size_, alignment_[rules]};
  if (kind_ == Kind::Numbers) return {size_ * rows_, vector_alignment(size_, rows_, rules)};
  // A last column takes its whole stride, and a last row does not.
  const uint64_t stride = member.matrix_stride;
  const uint64_t alignment = vector_alignment(size_, member.is_row_major ? columns_ : rows_, rules);
  return {member.is_row_major ? (rows_ - 1) * stride + columns_ * size_ : columns_ * stride,
          aggregate_alignment(alignment, rules)};
}

Footprint TypeLayout::footprint(MemberLayout member, LayoutRules rules) const {
  const Footprint element = element_footprint(member, rules);
  if (!is_array_) return element;
  return {is_empty_ ? 0 : to_last_element_ + element.size,
          aggregate_alignment(element.alignment, rules)};
}

uint64_t TypeLayout::end_of(MemberLayout member, LayoutRules rules) const {
  const auto [size, alignment] = footprint(member, rules);
  const bool is_padded = rules != kScalarRules && (is_array_ || kind_ == Kind::Struct);
  return is_padded ? round_up(member.offset + size, alignment) : member.offset + size;
}

uint64_t TypeLayout::extent(MemberLayout member) const {
  if (kind_ == Kind::Handle || kind_ == Kind::Struct) return to_last_element_ + extent_;
  const bool by_rows = member.is_row_major && member.matrix_stride != 0;
  const uint64_t row_step = by_rows ? member.matrix_stride : size_;
  const uint64_t column_step = member.is_row_major ? size_ : member.matrix_stride;
  return to_last_element_ + (std::max(rows_, 1U) - 1) * row_step + (columns_ - 1) * column_step +
         size_;
}

uint64_t TypeLayout::stride(MemberLayout member) const {
  if (is_array_) return stride_;
  if (kind_ == Kind::Matrix) return member.is_row_major ? size_ : member.matrix_stride;
  // A vector that has a matrix stride is a column of that matrix.
  return member.is_row_major && member.matrix_stride != 0 ? member.matrix_stride : size_;
}

}  // namespace spur
