#include "execute/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace spur::execute {
namespace {

using Wrap = BoundSampler::Wrap;

// Nothing for the border.
std::optional<uint64_t> wrapped(int64_t at, int64_t size, Wrap wrap) {
  const auto mirrored = [](int64_t n) { return n >= 0 ? n : -1 - n; };
  const auto modulo = [](int64_t n, int64_t divisor) { return (n % divisor + divisor) % divisor; };
  switch (wrap) {
    case Wrap::Repeat: return modulo(at, size);
    case Wrap::MirroredRepeat: return size - 1 - mirrored(modulo(at, 2 * size) - size);
    case Wrap::ClampToEdge: return std::clamp<int64_t>(at, 0, size - 1);
    case Wrap::MirroredClampToEdge: return std::min(mirrored(at), size - 1);
    case Wrap::ClampToBorder: break;
  }
  return at >= 0 && at < size ? std::optional<uint64_t>(at) : std::nullopt;
}

double real_at(Operation operation, size_t operand, uint32_t lane) {
  const double value =
      to_real(operation.cells(operand)[lane].bits, operation.type_of(operand).scalar.width);
  if (!(std::abs(value) < 0x1p32))
    unsupported("sampling at a coordinate that is not finite, or too far out");
  return value;
}

}  // namespace

void sample(Operation operation, Object& texels, Extent size, const BoundSampler& sampler) {
  const Scalar scalar = operation.inst.type->scalar;
  const double level = std::max<double>(std::min<double>(real_at(operation, 2, 0), sampler.max_lod),
                                        sampler.min_lod);
  const bool is_linear =
      scalar.is_float() && (level > 0 ? sampler.minifies_linearly : sampler.magnifies_linearly);
  const uint32_t axes = std::min(operation.type_of(1).cells, 3U);
  double sums[4] = {};
  // A bit for each axis says which of the two nearest texels is taken.
  for (uint32_t corner = 0; corner < (is_linear ? 1U << axes : 1); ++corner) {
    double weight = 1;
    uint64_t at[3] = {};
    bool is_border = false;
    for (uint32_t axis = 0; axis < axes; ++axis) {
      const double place = real_at(operation, 1, axis) * (sampler.is_normalized ? size[axis] : 1) -
                           (is_linear ? 0.5 : 0);
      const double texel = std::floor(place) + (corner >> axis & 1);
      if (is_linear) weight *= 1 - std::abs(place - texel);
      const std::optional<uint64_t> index =
          wrapped(static_cast<int64_t>(texel), size[axis], sampler.wraps[axis]);
      is_border |= !index;
      at[axis] = index.value_or(0);
    }
    for (uint32_t i = 0; i < 4; ++i) {
      const uint64_t border =
          scalar.is_float() ? from_real(sampler.border[i], scalar.width) : sampler.border[i];
      const Cell cell =
          is_border ? Cell{border}
                    : texels.load(texel_offset(at[0], at[1], at[2], 0) + i * kCellBytes, scalar);
      if (is_linear) sums[i] += weight * to_real(cell.bits, scalar.width);
      operation.result()[i] = is_linear ? Cell{from_real(sums[i], scalar.width)} : cell;
    }
  }
}

}  // namespace spur::execute
