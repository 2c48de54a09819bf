// The size, alignment and stride of explicitly laid-out types. A reader describes each type by its
// parts, which it has described before.
#pragma once

#include <cstdint>
#include <optional>

namespace spur {

enum LayoutRules : uint8_t {
  kScalarRules,
  kStandardRules,  // std430
  kExtendedRules,  // std140
  kLayoutRulesCount,
};

// What std140 rounds to, and what no vector may straddle.
inline constexpr uint64_t kVec4Size = 16;

constexpr uint64_t round_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// The decorations of a struct member, which also govern the matrices inside it.
struct MemberLayout {
  uint64_t offset = 0;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
};

struct Footprint {
  uint64_t size;  // Nothing else may begin before its end. It has no padding for alignment.
  uint64_t alignment;
};

// Sizes stop growing at 2^40, so that no declared length overflows them.
class TypeLayout {
 public:
  // A scalar or a vector.
  static TypeLayout of_numbers(uint32_t scalar_size, uint32_t lanes);
  static TypeLayout of_matrix(const TypeLayout& column, uint32_t columns);
  // A pointer or a descriptor.
  static TypeLayout of_handle(uint32_t size, uint32_t alignment);
  // An array without a known length counts as empty.
  static TypeLayout of_array(const TypeLayout& element, std::optional<uint64_t> length,
                             std::optional<uint64_t> stride);
  // One without members yet.
  static TypeLayout of_struct();
  void add_member(const TypeLayout& type, MemberLayout member);

  Footprint footprint(MemberLayout member, LayoutRules rules) const;
  // That of what is inside all levels of arrays.
  Footprint element_footprint(MemberLayout member, LayoutRules rules) const;
  // The first offset at which the next member may begin.
  uint64_t end_of(MemberLayout member, LayoutRules rules) const;

  // From the first byte that an access touches to the last. Of an array without a known length,
  // the first element counts.
  uint64_t extent(MemberLayout member) const;
  // The bytes between the elements of an array, a matrix or a vector.
  uint64_t stride(MemberLayout member) const;

  // Over all levels of an array: whether every stride is a multiple of `alignment`, a power of two,
  // and the least room that one leaves for the innermost element.
  bool has_strides_aligned_to(uint64_t alignment) const { return stride_bits_ % alignment == 0; }
  int64_t room() const { return room_; }

 private:
  enum class Kind : uint8_t { Numbers, Matrix, Handle, Struct };

  // Of the innermost element.
  Kind kind_ = Kind::Numbers;
  uint32_t rows_ = 1;
  uint32_t columns_ = 1;
  uint32_t alignment_[kLayoutRulesCount] = {1, 1, 1};  // Of a handle or a struct.
  uint64_t size_ = 1;                                  // Of those, or else of a scalar.
  uint64_t extent_ = 0;                                // Of those.

  bool is_array_ = false;
  bool is_empty_ = false;
  uint64_t stride_ = 0;
  uint64_t to_last_element_ = 0;
  uint64_t stride_bits_ = 0;
  int64_t room_ = INT64_MAX;
};

}  // namespace spur
