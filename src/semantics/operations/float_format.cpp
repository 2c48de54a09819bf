#include "semantics/operations/float_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace spur {
namespace {

constexpr FloatFormat kDouble(64);
constexpr uint64_t kHalfway = uint64_t{1} << 63;

// `lost` is what does not fit, as a fraction of the last place that is kept.
bool rounds_away(Rounding rounding, bool negative, uint64_t kept, uint64_t lost) {
  if (lost == 0) return false;
  if (rounding == Rounding::NearestEven)
    return lost > kHalfway || (lost == kHalfway && kept % 2 == 1);
  return rounding == (negative ? Rounding::Down : Rounding::Up);
}

}  // namespace

double FloatFormat::decode(uint64_t bits) const {
  if (width_ == 64) return std::bit_cast<double>(bits);
  const double sign = (bits & sign_bit()) != 0 ? -1 : 1;
  if (!is_finite(bits)) return is_nan(bits) ? NAN : sign * INFINITY;
  const int exponent = static_cast<int>(magnitude(bits) >> fraction_bits_);
  const uint64_t leading_one = exponent != 0 ? uint64_t{1} << fraction_bits_ : 0;
  const auto significand = static_cast<double>(leading_one | (bits & low_bits(fraction_bits_)));
  return sign *
         std::ldexp(significand, std::max(exponent, 1) - bias() - static_cast<int>(fraction_bits_));
}

std::optional<uint64_t> FloatFormat::encode(double value, Rounding rounding) const {
  const auto bits = std::bit_cast<uint64_t>(value);
  const bool negative = std::signbit(value);
  if (kDouble.is_nan(bits)) return quiet_nan();
  if (!kDouble.is_finite(bits)) return (negative ? sign_bit() : 0) | infinity();
  const int exponent = static_cast<int>(kDouble.magnitude(bits) >> 52);
  const uint64_t significand = (exponent != 0 ? uint64_t{1} << 52 : 0) | (bits & low_bits(52));
  return encode(negative, significand, std::max(exponent, 1) - kDouble.bias() - 52, rounding);
}

std::optional<uint64_t> FloatFormat::encode(bool negative, uint64_t significand, int exponent,
                                            Rounding rounding) const {
  const uint64_t sign = negative ? sign_bit() : 0;
  if (significand == 0) return sign;

  const int leading = std::max(exponent + 63 - std::countl_zero(significand), 1 - bias());
  const int excess = leading - static_cast<int>(fraction_bits_) - exponent;
  uint64_t kept = 0;
  uint64_t lost = 0;
  if (excess <= 0) {
    kept = significand << -excess;
  } else {
    kept = excess < 64 ? significand >> excess : 0;
    lost = excess <= 64 ? significand << (64 - excess) : 1;
  }
  if (leading > bias()) {
    kept = infinity() - 1;
    lost = UINT64_MAX;
  } else {
    // The leading one adds the last 1 to the exponent, and a denormal has none.
    kept += static_cast<uint64_t>(leading + bias() - 1) << fraction_bits_;
  }
  if (lost != 0 && rounding == Rounding::Unknown) return std::nullopt;
  return sign | (kept + (rounds_away(rounding, negative, kept, lost) ? 1 : 0));
}

}  // namespace spur
