#include "execute/image_access.hpp"

#include <bit>

namespace spur::execute {
namespace {

using Mask = ImageOperandsMask;

// How many ids follow for the bits of `mask`.
size_t ids_for(uint32_t mask) {
  constexpr uint32_t kWithId = (raw(Mask::NonPrivateTexel) - 1) | raw(Mask::Offsets);
  return std::popcount(mask & kWithId) + (has_any(mask, Mask::Grad) ? 1 : 0);
}

}  // namespace

ImageAccess::ImageAccess(Operation operation)
    : operation_(operation),
      mask_(operation.inst.literals.empty() ? 0 : operation.inst.literals[0]) {}

size_t ImageAccess::find(Mask wanted) const {
  if (!has_any(mask_, wanted)) return 0;
  return operation_.inst.operands.size() - ids_for(mask_ & ~(raw(wanted) - 1));
}

int64_t ImageAccess::offset(uint32_t axis) const {
  const size_t at = std::max(find(Mask::ConstOffset), find(Mask::Offset));
  if (at == 0 || axis >= operation_.type_of(at).cells) return 0;
  return sign_extend(operation_.cells(at)[axis].bits, operation_.type_of(at).scalar.width);
}

const Type& ImageAccess::texel_type() const {
  const Instruction& inst = operation_.inst;
  if (inst.op == Op::ImageWrite) return operation_.type_of(2);
  return inst.type->is_struct() ? inst.type->part(1) : *inst.type;
}

Cell* ImageAccess::resident_result() const {
  Cell* out = operation_.result();
  if (operation_.inst.type->is_struct()) *out++ = {1};
  return out;
}

std::optional<uint64_t> texel_index(const BoundImage& image, uint64_t level, Coordinates at,
                                    uint64_t sample) {
  if (level >= image.levels || sample >= image.samples) return std::nullopt;
  uint64_t first = 0;
  for (uint32_t larger = 0; larger < level; ++larger) {
    const auto [width, height, depth] = image.size_at(larger);
    first += uint64_t{width} * height * depth;
  }
  const auto [width, height, depth] = image.size_at(static_cast<uint32_t>(level));
  if (at[0] >= width || at[1] >= height || at[2] >= depth) return std::nullopt;
  return (first + (at[2] * height + at[1]) * width + at[0]) * image.samples + sample;
}

}  // namespace spur::execute
