// Computes in double. For 16 and 32 bits, rounding that result again gives the nearest value too.
#include <algorithm>
#include <cmath>

#include "semantics/operations/elementary.hpp"
#include "semantics/operations/lanes.hpp"

namespace spur {
namespace {

using Bits = Outcome<uint64_t>;

Bits float_to_integer(double value, uint32_t width, bool is_signed) {
  const double whole = std::trunc(value);
  const double limit = std::ldexp(1.0, static_cast<int>(is_signed ? width - 1 : width));
  if (!(whole >= (is_signed ? -limit : 0) && whole < limit)) return kUndefinedBehaviour;
  return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(whole)) & low_bits(width)
                   : static_cast<uint64_t>(whole);
}

Bits integer_to_float(Lane integer, bool is_signed, uint32_t width, Rounding rounding) {
  if (!FloatFormat::exists(width)) return kNotModelled;
  const auto extended = static_cast<uint64_t>(sign_extend(integer.bits, integer.width));
  const bool negative = is_signed && extended >> 63 != 0;
  return FloatFormat(width).encode(negative, negative ? 0 - extended : integer.bits, 0, rounding);
}

bool is_halfway(double x) { return std::abs(x - std::trunc(x)) == 0.5; }

// Operations whose result is a float of one width.
class Arithmetic {
 public:
  Arithmetic(uint32_t width, FloatMode mode) : width_(width), mode_(mode) {}

  Bits evaluate(Op op, double x, double y, double z) const {
    switch (op) {
      case Op::FConvert: return exact(x);
      case Op::QuantizeToF16: return quantize(x);
      case Op::FNegate: return unless_nan(-x);
      case Op::FAdd: return add(x, y);
      case Op::FSub: return add(x, -y);
      case Op::FMul: return rounded(x * y, std::fma(x, y, -(x * y)));
      case Op::FDiv: return divide(x, y);
      case Op::FRem:
      case Op::FMod: return remainder(x, y, op == Op::FMod);

      case Op::GlslFAbs: return unless_nan(std::abs(x));
      case Op::GlslFSign: return unless_nan(x > 0 ? 1 : (x < 0 ? -1 : x));
      case Op::GlslFloor: return exact(std::floor(x));
      case Op::GlslCeil: return exact(std::ceil(x));
      case Op::GlslTrunc: return exact(std::trunc(x));
      case Op::GlslFract: return add(x, -std::floor(x));
      // Each device decides which way a tie goes.
      case Op::GlslRound: return is_halfway(x) ? kNotModelled : exact(std::round(x));
      case Op::GlslRoundEven: return exact(is_halfway(x) ? 2 * std::round(x / 2) : std::round(x));
      case Op::GlslStep: return std::isunordered(x, y) ? kNotModelled : exact(y < x ? 0 : 1);

      case Op::GlslFMin: return choose(x, y, std::min(x, y));
      case Op::GlslFMax: return choose(x, y, std::max(x, y));
      case Op::GlslNMin: return choose_number(x, y, std::min(x, y));
      case Op::GlslNMax: return choose_number(x, y, std::max(x, y));
      case Op::GlslFClamp: return clamp(x, y, z);
      case Op::GlslNClamp: return clamp(std::isnan(x) ? y : x, y, z);
      default: return approximate(op, x, y, z);
    }
  }

  Bits scale(double x, int64_t exponent) const {
    // Vulkan defines Ldexp only for exponents that a normal number can have.
    const int64_t limit = width_ == 16 ? 14 : 126;
    if (exponent < -limit || exponent > limit) return kNotModelled;
    return representable(std::ldexp(x, static_cast<int>(exponent)));
  }

 private:
  Bits exact(double value) const { return mode_.write(width_, value, Accuracy::Exact); }
  Bits unless_nan(double value) const { return std::isnan(value) ? kNotModelled : exact(value); }
  Bits representable(double value) const {
    return FloatFormat(width_).encode(value, Rounding::Unknown) ? exact(value) : kNotModelled;
  }
  Bits rounded(double value, double error) const {
    return mode_.write(width_, value, error == 0 ? Accuracy::Exact : Accuracy::Nearest);
  }
  Bits estimate(double value) const { return mode_.write(width_, value, Accuracy::Approximate); }

  Bits add(double x, double y) const {
    const double sum = x + y;
    // Rounding down gives a zero sum the other sign.
    if (sum == 0 && one_of(mode_.rounding, Rounding::Down, Rounding::Unknown)) return kNotModelled;
    return rounded(sum, std::abs(x) > std::abs(y) ? y - (sum - x) : x - (sum - y));
  }

  Bits divide(double x, double y) const {
    const double quotient = x / y;
    if (y == 0 || !std::isfinite(x) || !std::isfinite(y)) return exact(quotient);
    const Bits bits = std::fma(quotient, y, -x) == 0 ? representable(quotient) : kNotModelled;
    return bits ? bits : estimate(quotient);
  }

  Bits remainder(double x, double y, bool has_sign_of_divisor) const {
    if (!std::isfinite(x) || !std::isfinite(y)) return kNotModelled;
    const double rest = std::fmod(x, y);
    // Devices round the quotient first. If that makes it whole, they get 0 and not nearly `y`.
    const FloatFormat format(width_);
    const double quotient = format.decode(*format.encode(x / y, Rounding::NearestEven));
    if (rest == 0) return estimate(std::copysign(0.0, has_sign_of_divisor ? y : x));
    if (quotient == std::trunc(quotient)) return kNotModelled;
    // They also round the multiple of `y` that they subtract. Hashes magnify that, so a constant
    // operand would give a visibly different result from the same value at run time.
    const double multiple = y * (has_sign_of_divisor ? std::floor(quotient) : std::trunc(quotient));
    if (!format.encode(multiple, Rounding::Unknown)) return kNotModelled;
    return estimate(has_sign_of_divisor && (rest < 0) != (y < 0) ? rest + y : rest);
  }

  // Devices may round either way, and flush what a half holds only as a denormal.
  Bits quantize(double x) const {
    constexpr FloatFormat kHalf(16);
    const Bits half = kHalf.encode(x, Rounding::Unknown);
    return half && !kHalf.is_denormal(*half) ? unless_nan(x) : kNotModelled;
  }

  // Devices differ on NaN, and on which zero is the smaller.
  Bits choose(double x, double y, double choice) const {
    const bool is_unclear =
        std::isunordered(x, y) || (x == y && std::signbit(x) != std::signbit(y));
    return is_unclear ? kNotModelled : exact(choice);
  }
  Bits choose_number(double x, double y, double choice) const {
    return std::isunordered(x, y) ? exact(std::isnan(x) ? y : x) : choose(x, y, choice);
  }
  Bits clamp(double x, double low, double high) const {
    if (!(low <= high) || !choose(x, low, low)) return kNotModelled;
    const double raised = std::max(x, low);
    return choose(raised, high, std::min(raised, high));
  }

  Bits approximate(Op op, double x, double y, double z) const {
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) return kNotModelled;
    switch (op) {
      case Op::GlslSqrt: return estimate(std::sqrt(x));
      case Op::GlslInverseSqrt: return estimate(1 / std::sqrt(x));
      case Op::GlslFma: return estimate(std::fma(x, y, z));
      case Op::GlslFMix: return estimate(x * (1 - z) + y * z);
      case Op::GlslSmoothStep: {
        const double t = std::clamp((z - x) / (y - x), 0.0, 1.0);
        return estimate(t * t * (3 - 2 * t));
      }
      default: return width_ <= 32 ? estimate(evaluate_elementary(op, x, y)) : kNotModelled;
    }
  }

  uint32_t width_;
  FloatMode mode_;
};

}  // namespace

Bits compare_floats(Op op, double x, double y) {
  switch (op) {
    case Op::IsNan: return std::isnan(x);
    case Op::IsInf: return std::isinf(x);
    case Op::IsFinite: return std::isfinite(x);
    case Op::Ordered: return !std::isunordered(x, y);
    case Op::Unordered: return std::isunordered(x, y);
    case Op::FOrdEqual: return x == y;
    case Op::FOrdNotEqual: return std::islessgreater(x, y);
    case Op::FOrdLessThan: return x < y;
    case Op::FOrdLessThanEqual: return x <= y;
    case Op::FOrdGreaterThan: return x > y;
    case Op::FOrdGreaterThanEqual: return x >= y;
    case Op::FUnordEqual: return !std::islessgreater(x, y);
    case Op::FUnordNotEqual: return x != y;
    case Op::FUnordLessThan: return !(x >= y);
    case Op::FUnordLessThanEqual: return !(x > y);
    case Op::FUnordGreaterThan: return !(x <= y);
    case Op::FUnordGreaterThanEqual: return !(x < y);
    default: return kNotModelled;
  }
}

bool is_outside_domain(Op op, double x, double y, double z) {
  switch (op) {
    case Op::GlslSqrt: return x < 0;
    case Op::GlslInverseSqrt:
    case Op::GlslLog:
    case Op::GlslLog2: return x <= 0;
    case Op::GlslPow: return x < 0 || (x == 0 && y <= 0);
    case Op::GlslAsin:
    case Op::GlslAcos: return std::abs(x) > 1;
    case Op::GlslAcosh: return x < 1;
    case Op::GlslAtanh: return std::abs(x) >= 1;
    case Op::GlslAtan2: return x == 0 && y == 0;
    case Op::GlslSmoothStep: return x >= y;
    case Op::GlslFClamp:
    case Op::GlslNClamp: return y > z;
    case Op::FRem:
    case Op::FMod: return y == 0;
    default: return false;
  }
}

Bits evaluate_float_lane(Op op, uint32_t result_width, std::span<const Lane> operands,
                         FloatMode mode) {
  if (one_of(op, Op::ConvertSToF, Op::ConvertUToF))
    return integer_to_float(operands[0], op == Op::ConvertSToF, result_width, mode.rounding);

  double values[3] = {};
  const size_t float_count = op == Op::GlslLdexp ? 1 : std::min(operands.size(), std::size(values));
  for (size_t i = 0; i < float_count; ++i) {
    const std::optional<double> value = mode.read(operands[i].width, operands[i].bits);
    if (!value) return kNotModelled;
    values[i] = *value;
  }
  const auto [x, y, z] = values;
  if (one_of(op, Op::ConvertFToS, Op::ConvertFToU))
    return float_to_integer(x, result_width, op == Op::ConvertFToS);
  if (!FloatFormat::exists(result_width)) return compare_floats(op, x, y);
  if (is_outside_domain(op, x, y, z)) return kUndefinedValue;
  const Arithmetic arithmetic(result_width, mode);
  if (op == Op::GlslLdexp)
    return arithmetic.scale(x, sign_extend(operands.back().bits, operands.back().width));
  return arithmetic.evaluate(op, x, y, z);
}

}  // namespace spur
