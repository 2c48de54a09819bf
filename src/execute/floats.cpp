#include "execute/floats.hpp"

#include <cmath>

namespace spur::execute {
namespace {

uint64_t flushed(uint64_t bits, uint32_t width, FloatLicence licence) {
  const FloatFormat format(width);
  return licence.flushes_denormals && format.is_denormal(bits) ? bits & format.sign_bit() : bits;
}

// Which NaN an operation gives is up to the device. This one stands for them all.
uint64_t computed_nan(uint32_t width) { return FloatFormat(width).quiet_nan() | 0x1A5; }

}  // namespace

double FloatUnit::read(Cell cell, uint32_t width, FloatLicence licence) const {
  return to_real(flushed(cell.bits, width, licence), width);
}

double FloatUnit::disturb(double value, uint32_t width) {
  if (noise_ == 0) return value;
  noise_ = mix(noise_, width) | 1;
  const double unit = width == 16 ? 0x1p-10 : width == 32 ? 0x1p-23 : 0x1p-52;
  const double smallest_normal = width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
  const int units = static_cast<int>(noise_ / 2 % 5) - 2;
  if (!(std::abs(value) < smallest_normal)) return value * (1 + units * unit);
  if (!flushes_ && value != 0) return value + std::copysign(smallest_normal * unit, value);
  return units < 0 ? -0.0 : units > 0 ? 0.0 : value;
}

Cell FloatUnit::write(double value, uint32_t width, FloatLicence licence) const {
  const uint64_t bits = flushed(from_real(value, width, licence.rounding), width, licence);
  if (!forgives_specials_ || FloatFormat(width).is_finite(bits)) return {bits};
  return {std::isnan(value) ? computed_nan(width) : bits,
          licence.ignores_specials ? kUndefined : 0U};
}

Cell FloatUnit::bits_of(Cell cell, Scalar scalar) const {
  if (forgives_specials_ && scalar.is_float() && cell.bits == computed_nan(scalar.width))
    cell.flaws |= kUndefined;
  return cell;
}

}  // namespace spur::execute
