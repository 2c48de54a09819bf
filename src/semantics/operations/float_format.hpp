// The IEEE 754 formats of 16, 32 and 64 bits, handled by their bits so that the host has no say.
#pragma once

#include <cstdint>
#include <optional>

#include "support/bits.hpp"

namespace spur {

// The first four have the values of FPRoundingMode.
enum class Rounding : uint8_t { NearestEven, TowardZero, Up, Down, Unknown };

class FloatFormat {
 public:
  explicit constexpr FloatFormat(uint32_t width)
      : width_(width), fraction_bits_(width == 16 ? 10 : (width == 32 ? 23 : 52)) {}
  static constexpr bool exists(uint32_t width) { return one_of(width, 16U, 32U, 64U); }

  constexpr uint64_t sign_bit() const { return uint64_t{1} << (width_ - 1); }
  constexpr uint64_t magnitude(uint64_t bits) const { return bits & (sign_bit() - 1); }
  constexpr uint64_t infinity() const { return (sign_bit() - 1) & ~low_bits(fraction_bits_); }
  constexpr uint64_t quiet_nan() const { return infinity() | uint64_t{1} << (fraction_bits_ - 1); }
  // `exponent` is that of a normal number.
  constexpr uint64_t power_of_two(int exponent) const {
    return static_cast<uint64_t>(exponent + bias()) << fraction_bits_;
  }
  constexpr bool is_finite(uint64_t bits) const { return magnitude(bits) < infinity(); }
  constexpr bool is_nan(uint64_t bits) const { return magnitude(bits) > infinity(); }
  constexpr bool is_below_normal(uint64_t bits) const { return (bits & infinity()) == 0; }
  constexpr bool is_denormal(uint64_t bits) const {
    return is_below_normal(bits) && magnitude(bits) != 0;
  }

  double decode(uint64_t bits) const;
  // With Rounding::Unknown these are empty unless the format holds the value exactly. Every NaN
  // becomes the same one.
  std::optional<uint64_t> encode(double value, Rounding rounding) const;
  // Of significand * 2^exponent.
  std::optional<uint64_t> encode(bool negative, uint64_t significand, int exponent,
                                 Rounding rounding) const;

 private:
  constexpr int bias() const { return (1 << (width_ - fraction_bits_ - 2)) - 1; }

  uint32_t width_;
  uint32_t fraction_bits_;
};

}  // namespace spur
