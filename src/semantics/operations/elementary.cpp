#include "semantics/operations/elementary.hpp"

#include <cmath>
#include <numbers>

namespace spur {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

constexpr int kTerms = 16;

// The sine of `x` plus some quarter turns.
double sine(double x, int quarter_turns) {
  if (std::abs(x) > 0x1p16) return NAN;
  // The first part of pi/2 has 33 bits, so its product is exact.
  const double turns = std::floor(x / (pi / 2) + 0.5);
  const double rest = (x - turns * 0x1.921fb544p0) - turns * 0x1.0b4611a626331p-34;
  const int quadrant = (static_cast<int>(turns) + quarter_turns) & 3;
  const bool is_cosine = quadrant % 2 == 1;
  double sum = 1;
  for (int n = kTerms + (is_cosine ? 0 : 1); n > 1; n -= 2)
    sum = 1 - sum * rest * rest / (n * (n - 1));
  const double value = is_cosine ? sum : sum * rest;
  return quadrant < 2 ? value : -value;
}

// x + ratio x/3 + ratio^2 x/5 + ..., for a small ratio.
double odd_series(double x, double ratio) {
  double sum = 0;
  for (int n = 2 * kTerms + 1; n > 0; n -= 2) sum = 1.0 / n + ratio * sum;
  return x * sum;
}

double arctangent(double x) {
  for (int halving = 0; halving < 3; ++halving) x /= 1 + std::sqrt(1 + x * x);
  return 8 * odd_series(x, -x * x);
}

double angle(double y, double x) {
  if (x == 0) return y == 0 ? NAN : std::copysign(pi / 2, y);
  if (x > 0) return arctangent(y / x);
  // On the cut the result hangs on the sign of a zero, which devices may ignore.
  return y == 0 ? NAN : arctangent(y / x) + std::copysign(pi, y);
}

double power_of_two(double x) {
  if (!(std::abs(x) < 1000)) return NAN;
  const double whole = std::floor(x + 0.5);
  double sum = 1;
  for (int n = kTerms; n > 0; --n) sum = 1 + sum * (x - whole) * ln2 / n;
  return std::ldexp(sum, static_cast<int>(whole));
}

double binary_logarithm(double x) {
  if (!(x > 0) || std::isinf(x)) return NAN;
  int exponent = 0;
  double fraction = std::frexp(x, &exponent);
  if (fraction < 0.75) {
    fraction *= 2;
    --exponent;
  }
  const double z = (fraction - 1) / (fraction + 1);
  return exponent + 2 * odd_series(z, z * z) / ln2;
}

double exponential(double x) { return power_of_two(x / ln2); }
double logarithm(double x) { return binary_logarithm(x) * ln2; }

}  // namespace

double evaluate_elementary(Op op, double x, double y) {
  // Here the odd hyperbolic functions equal x to 32 bits, and their formulas would cancel.
  const bool is_tiny = std::abs(x) < 0x1p-16;
  switch (op) {
    case Op::GlslRadians: return x * (pi / 180);
    case Op::GlslDegrees: return x * (180 / pi);
    case Op::GlslSin: return sine(x, 0);
    case Op::GlslCos: return sine(x, 1);
    case Op::GlslTan: return sine(x, 0) / sine(x, 1);
    case Op::GlslAsin: return std::abs(x) <= 1 ? angle(x, std::sqrt(1 - x * x)) : NAN;
    case Op::GlslAcos:
      if (x == -1) return pi;
      return std::abs(x) <= 1 ? angle(std::sqrt(1 - x * x), x) : NAN;
    case Op::GlslAtan: return arctangent(x);
    case Op::GlslAtan2: return angle(x, y);
    case Op::GlslSinh: return is_tiny ? x : (exponential(x) - exponential(-x)) / 2;
    case Op::GlslCosh: return (exponential(x) + exponential(-x)) / 2;
    case Op::GlslTanh: return is_tiny ? x : 1 - 2 / (exponential(2 * x) + 1);
    case Op::GlslAsinh:
      return is_tiny ? x : std::copysign(logarithm(std::abs(x) + std::sqrt(x * x + 1)), x);
    case Op::GlslAcosh: return x >= 1 ? logarithm(x + std::sqrt(x * x - 1)) : NAN;
    case Op::GlslAtanh: return is_tiny ? x : logarithm((1 + x) / (1 - x)) / 2;
    case Op::GlslPow: return x == 0 && y > 0 ? 0 : power_of_two(y * binary_logarithm(x));
    case Op::GlslExp: return exponential(x);
    case Op::GlslLog: return logarithm(x);
    case Op::GlslExp2: return power_of_two(x);
    case Op::GlslLog2: return binary_logarithm(x);
    default: return NAN;
  }
}

}  // namespace spur
