#include "execute/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "execute/image_access.hpp"

namespace spur::execute {
namespace {

using enum Op;
using Mask = ImageOperandsMask;
using Wrap = BoundSampler::Wrap;

bool gathers(Op op) {
  return one_of(op, ImageGather, ImageDrefGather, ImageSparseGather, ImageSparseDrefGather);
}

bool projects(Op op) {
  return op >= ImageSampleProjImplicitLod && op <= ImageSampleProjDrefExplicitLod;
}

bool compares(Op op) {
  return one_of(op, ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod,
                ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod, ImageDrefGather,
                ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod,
                ImageSparseDrefGather);
}

// The bits of a comparison stand for less, equal and greater.
bool holds(BoundSampler::Comparison comparison, double left, double right) {
  using enum BoundSampler::Comparison;
  if (std::isunordered(left, right)) return one_of(comparison, NotEqual, Always);
  return has_any(raw(comparison), left < right ? Less : left == right ? Equal : Greater);
}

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

class Sampling {
 public:
  Sampling(Operation operation, uint32_t axes, const BoundImage& image, Object& texels,
           const BoundSampler& sampler)
      : operation_(operation),
        op_(operation.inst.op),
        access_(operation),
        scalar_(access_.texel_type().scalar),
        axes_(axes),
        image_(image),
        texels_(texels),
        sampler_(sampler) {}

  void run() {
    if (compares(op_) && !sampler_.comparison) undefined_behaviour("the sampler does not compare");
    if (gathers(op_)) return gather();
    const double detail = level_of_detail();
    level_ =
        static_cast<uint32_t>(std::ceil(std::clamp<double>(detail, 0, image_.levels - 1) - 0.5));
    const bool is_linear = scalar_.is_float() &&
                           (detail > 0 ? sampler_.minifies_linearly : sampler_.magnifies_linearly);
    Cell* const out = access_.resident_result();
    for (uint32_t i = 0; i < access_.texel_type().cells; ++i)
      out[i] = is_linear ? blend(i) : read(floor_of(place(0)), i);
  }

 private:
  using Place = std::array<double, 3>;
  using Corner = std::array<int64_t, 3>;

  double real_at(size_t operand, uint32_t lane = 0) const {
    return to_real(operation_.cells(operand)[lane].bits, operation_.type_of(operand).scalar.width);
  }
  double projected(double value) const { return projects(op_) ? value / real_at(1, axes_) : value; }

  double level_of_detail() const {
    double detail = 0;
    if (const size_t lod = access_.find(Mask::Lod)) {
      detail = real_at(lod);
    } else if (const size_t gradients = access_.find(Mask::Grad)) {
      detail = std::log2(std::max(texels_along(gradients), texels_along(gradients + 1)));
    } else if (image_.levels > 1 || sampler_.minifies_linearly != sampler_.magnifies_linearly) {
      unsupported("an implicit level of detail that chooses a level or a filter");
    }
    if (const size_t least = access_.find(Mask::MinLod)) detail = std::max(detail, real_at(least));
    return std::fmax(std::fmin(detail, sampler_.max_lod), sampler_.min_lod);
  }

  double texels_along(size_t gradient) const {
    double length = 0;
    for (uint32_t axis = 0; axis < axes_; ++axis)
      length = std::hypot(length, real_at(gradient, axis) * image_.size[axis]);
    return length;
  }

  // In texels, less `shift`.
  Place place(double shift) const {
    Place at = {};
    for (uint32_t axis = 0; axis < axes_; ++axis) {
      const uint32_t scale = sampler_.is_normalized ? image_.size_at(level_)[axis] : 1;
      at[axis] =
          projected(real_at(1, axis)) * scale + static_cast<double>(access_.offset(axis)) - shift;
      if (!(std::abs(at[axis]) < 0x1p52))
        unsupported("sampling at a coordinate that is not finite, or too far out");
    }
    return at;
  }

  static Corner floor_of(Place at) {
    Corner corner;
    std::ranges::transform(at, corner.begin(),
                           [](double it) { return static_cast<int64_t>(std::floor(it)); });
    return corner;
  }

  Cell border(uint32_t component) const {
    Texel color;
    std::ranges::transform(sampler_.border, color.begin(), [&](uint8_t it) {
      return scalar_.is_float() ? from_real(it, scalar_.width) : it;
    });
    return {(image_.rounded ? image_.rounded(color) : color)[component]};
  }

  Cell read(Corner corner, uint32_t component) const {
    Coordinates at = {};
    for (uint32_t axis = 0; axis < axes_; ++axis)
      at[axis] = wrapped(corner[axis], image_.size_at(level_)[axis], sampler_.wraps[axis])
                     .value_or(UINT64_MAX);
    const std::optional<uint64_t> index = texel_index(image_, level_, at);
    const Cell cell = index ? texels_.load(*index * kTexelBytes + component * kCellBytes, scalar_)
                            : border(component);
    if (!compares(op_)) return cell;
    const double given = projected(real_at(2));
    const double reference = image_.is_unsigned_normalized ? std::clamp(given, 0.0, 1.0) : given;
    const bool passes = holds(sampler_.comparison.value_or(BoundSampler::Comparison::Never),
                              reference, to_real(cell.bits, scalar_.width));
    return {from_real(passes ? 1 : 0, scalar_.width), cell.flaws};
  }

  Cell blend(uint32_t component) const {
    const Place at = place(0.5);
    double sum = 0;
    uint32_t flaws = 0;
    // A bit for each axis says which of the two nearest texels is taken.
    for (uint32_t sides = 0; sides < 1U << axes_; ++sides) {
      Corner corner = floor_of(at);
      double weight = 1;
      for (uint32_t axis = 0; axis < axes_; ++axis) {
        corner[axis] += sides >> axis & 1;
        weight *= 1 - std::abs(at[axis] - static_cast<double>(corner[axis]));
      }
      if (weight == 0) continue;
      const Cell cell = read(corner, component);
      sum += weight * to_real(cell.bits, scalar_.width);
      flaws |= cell.flaws;
    }
    return {from_real(sum, scalar_.width), flaws};
  }

  void gather() const {
    constexpr int64_t kSteps[] = {0, 1, 1, 1, 1, 0, 0, 0};
    const uint64_t component = compares(op_) ? 0 : operation_.cells(2)->bits;
    if (component > 3) undefined_behaviour("it gathers a component past the fourth");
    const size_t offsets = std::max(access_.find(Mask::ConstOffsets), access_.find(Mask::Offsets));
    Cell* const out = access_.resident_result();
    for (uint32_t i = 0; i < 4; ++i) {
      Corner corner = floor_of(place(0.5));
      for (uint32_t axis = 0; axis < 2; ++axis)
        corner[axis] += offsets == 0 ? kSteps[2 * i + axis]
                                     : sign_extend(operation_.cells(offsets)[2 * i + axis].bits,
                                                   operation_.type_of(offsets).scalar.width);
      out[i] = read(corner, static_cast<uint32_t>(component));
    }
  }

  Operation operation_;
  Op op_;
  ImageAccess access_;
  Scalar scalar_;
  uint32_t axes_;
  const BoundImage& image_;
  Object& texels_;
  const BoundSampler& sampler_;
  uint32_t level_ = 0;
};

}  // namespace

bool is_sampling(Op op) {
  return gathers(op) || (op >= ImageSampleImplicitLod && op <= ImageSampleProjDrefExplicitLod) ||
         (op >= ImageSparseSampleImplicitLod && op <= ImageSparseSampleDrefExplicitLod);
}

void sample(Operation operation, uint32_t axes, const BoundImage& image, Object& texels,
            const BoundSampler& sampler) {
  Sampling(operation, axes, image, texels, sampler).run();
}

}  // namespace spur::execute
