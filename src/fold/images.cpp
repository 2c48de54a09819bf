// Instructions on images.
#include <bit>

#include "fold/rewrites.hpp"
#include "ir/images.hpp"

namespace spur::fold {

using namespace ir;

Inst fold_image(Inst inst) {
  const Inst sampled = Unary(inst).input();
  if (!sampled.is(Op::SampledImage)) return {};
  const Inst image = SampledImage(sampled).image();
  const bool loses_non_uniform = sampled.has(Trait::NonUniform) && !image.has(Trait::NonUniform);
  return image.type() == inst.type() && !loses_non_uniform ? image : Inst();
}

// Vulkan allows Offset only on gathers, so front ends count on this once the offset is known.
Inst fold_constant_offset(Inst access) {
  using enum ImageOperandsMask;
  const uint32_t mask_index = ImageAccess(access).mask_index();
  const uint32_t mask = ImageAccess(access).mask();
  if (!has_any(mask, Offset) || has_any(mask, ConstOffset)) return {};

  // Grad has two arguments. No bit lies between ConstOffset and Offset, so the argument stays put.
  const uint32_t earlier = std::popcount(mask & (raw(Offset) - 1)) + (has_any(mask, Grad) ? 1 : 0);
  const uint32_t offset_index = mask_index + 1 + earlier;
  if (offset_index >= access.operand_count() || !access.is_id(offset_index) ||
      !access.operand(offset_index).is_constant())
    return {};
  access.set_word(mask_index, mask ^ raw(Offset) ^ raw(ConstOffset));
  return access;
}

}  // namespace spur::fold
