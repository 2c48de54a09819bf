#include "semantics/operations/typical.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "semantics/operations/lanes.hpp"

namespace spur {
namespace {

Outcome<double> elementary(Op op, double x, double y) {
  switch (op) {
    case Op::GlslRadians: return x * (std::numbers::pi / 180);
    case Op::GlslDegrees: return x * (180 / std::numbers::pi);
    case Op::GlslSin: return std::sin(x);
    case Op::GlslCos: return std::cos(x);
    case Op::GlslTan: return std::tan(x);
    case Op::GlslAsin: return std::asin(x);
    case Op::GlslAcos: return std::acos(x);
    case Op::GlslAtan: return std::atan(x);
    case Op::GlslAtan2: return std::atan2(x, y);
    case Op::GlslSinh: return std::sinh(x);
    case Op::GlslCosh: return std::cosh(x);
    case Op::GlslTanh: return std::tanh(x);
    case Op::GlslAsinh: return std::asinh(x);
    case Op::GlslAcosh: return std::acosh(x);
    case Op::GlslAtanh: return std::atanh(x);
    case Op::GlslPow: return std::pow(x, y);
    case Op::GlslExp: return std::exp(x);
    case Op::GlslLog: return std::log(x);
    case Op::GlslExp2: return std::exp2(x);
    case Op::GlslLog2: return std::log2(x);
    case Op::GlslSqrt: return std::sqrt(x);
    case Op::GlslInverseSqrt: return 1 / std::sqrt(x);
    default: {
      const Outcome<uint64_t> truth = compare_floats(op, x, y);
      return truth ? Outcome<double>(static_cast<double>(*truth)) : kNotModelled;
    }
  }
}

double quantized(double x) {
  constexpr FloatFormat kHalf(16);
  const uint64_t half = kHalf.encode(x, Rounding::NearestEven).value_or(0);
  return kHalf.is_denormal(half) ? std::copysign(0.0, x) : kHalf.decode(half);
}

double smooth_step(double low, double high, double x) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

}  // namespace

Outcome<double> typical_result(Op op, double x, double y, double z) {
  // Shaders rely on edges in falling order, for which every device applies the formula.
  if (op == Op::GlslSmoothStep && x > y) return smooth_step(x, y, z);
  if (is_outside_domain(op, x, y, z)) return kUndefinedValue;
  switch (op) {
    case Op::FConvert: return x;
    case Op::QuantizeToF16: return quantized(x);
    case Op::FNegate: return -x;
    case Op::FAdd: return x + y;
    case Op::FSub: return x - y;
    case Op::FMul:
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return x * y;
    case Op::FDiv: return x / y;
    case Op::FRem: return std::fmod(x, y);
    case Op::FMod: {
      const double rest = std::fmod(x, y);
      return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
    }
    case Op::FmaKHR:
    case Op::GlslFma: return std::fma(x, y, z);
    case Op::GlslFAbs: return std::abs(x);
    case Op::GlslFSign: return x > 0 ? 1 : (x < 0 ? -1 : x);
    case Op::GlslFloor: return std::floor(x);
    case Op::GlslCeil: return std::ceil(x);
    case Op::GlslTrunc: return std::trunc(x);
    case Op::GlslFract: return x - std::floor(x);
    case Op::GlslRound:
    case Op::GlslRoundEven: return std::nearbyint(x);
    case Op::GlslStep: return y < x ? 0 : 1;
    case Op::GlslSmoothStep: return smooth_step(x, y, z);
    case Op::GlslFMix: return x * (1 - z) + y * z;
    case Op::GlslFMin:
    case Op::GlslNMin: return std::fmin(x, y);
    case Op::GlslFMax:
    case Op::GlslNMax: return std::fmax(x, y);
    case Op::GlslFClamp:
    case Op::GlslNClamp: return std::fmin(std::fmax(x, y), z);
    case Op::GlslLdexp: return std::ldexp(x, static_cast<int>(std::clamp(y, -4096.0, 4096.0)));
    case Op::SignBitSet: return std::signbit(x) ? 1 : 0;
    case Op::LessOrGreater: return std::islessgreater(x, y) ? 1 : 0;
    default: return elementary(op, x, y);
  }
}

bool wraps_around(Op op, uint32_t width, uint64_t left, uint64_t right, bool is_signed) {
  if (op == Op::SNegate) return wraps_around(Op::ISub, width, 0, left, is_signed);
  const Outcome<uint64_t> result = evaluate_integer(op, width, left, right);
  if (!result) return false;
  const auto is_negative = [&](uint64_t bits) { return sign_extend(bits, width) < 0; };
  const auto undo = [&](Op as_unsigned, Op as_signed) {
    const Outcome<uint64_t> back =
        evaluate_integer(is_signed ? as_signed : as_unsigned, width, *result, right);
    return !back || *back != left;
  };
  const bool changes_sign = is_negative(*result) != is_negative(left);
  switch (op) {
    case Op::IAdd:
      return is_signed ? changes_sign && is_negative(left) == is_negative(right) : *result < left;
    case Op::ISub:
      return is_signed ? changes_sign && is_negative(left) != is_negative(right) : right > left;
    case Op::IMul: return right != 0 && undo(Op::UDiv, Op::SDiv);
    case Op::ShiftLeftLogical: return undo(Op::ShiftRightLogical, Op::ShiftRightArithmetic);
    default: return false;
  }
}

}  // namespace spur
