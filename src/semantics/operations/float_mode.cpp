#include "semantics/operations/float_mode.hpp"

namespace spur {
namespace {

// Between these no operation on two doubles, nor its rounding error, leaves the normal range, so it
// does not matter whether the host flushes denormals.
bool is_moderate_double(uint64_t bits) {
  constexpr FloatFormat kDouble(64);
  const uint64_t magnitude = kDouble.magnitude(bits);
  return magnitude == 0 || !kDouble.is_finite(bits) ||
         (magnitude > kDouble.power_of_two(-450) && magnitude < kDouble.power_of_two(450));
}

}  // namespace

std::optional<double> FloatMode::read(uint32_t width, uint64_t bits) const {
  if (!FloatFormat::exists(width)) return std::nullopt;
  const FloatFormat format(width);
  if (format.is_denormal(bits) && !keeps_denormals) return std::nullopt;
  if (width == 64 && !is_moderate_double(bits)) return std::nullopt;
  return format.decode(bits);
}

std::optional<uint64_t> FloatMode::write(uint32_t width, double value, Accuracy accuracy) const {
  if (!FloatFormat::exists(width)) return std::nullopt;
  if (accuracy != Accuracy::Exact && rounding != Rounding::NearestEven) return std::nullopt;
  const FloatFormat format(width);
  const std::optional<uint64_t> bits = format.encode(value, rounding);
  if (!bits) return std::nullopt;
  if (accuracy == Accuracy::Approximate && !(approximates && format.is_finite(*bits)))
    return std::nullopt;
  if (value != 0 && format.is_below_normal(*bits) && !keeps_denormals) return std::nullopt;
  return bits;
}

}  // namespace spur
