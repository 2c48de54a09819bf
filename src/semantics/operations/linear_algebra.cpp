// Products of vectors and matrices, and geometry. Devices choose the order of the sums, so all of
// these are approximate.
#include <array>
#include <cmath>

#include "semantics/operations/numbers.hpp"

namespace spur {
namespace {

using Reals = std::array<double, kMaxLanes>;

// Lanes beyond a vector's own are zero.
double dot(const Reals& left, const Reals& right) {
  double sum = 0;
  for (uint32_t i = 0; i < kMaxLanes; ++i) sum += left[i] * right[i];
  return sum;
}

double length(const Reals& vector) { return std::sqrt(dot(vector, vector)); }

// left + factor * right
Reals add_scaled(Reals left, double factor, const Reals& right) {
  for (uint32_t i = 0; i < kMaxLanes; ++i) left[i] += factor * right[i];
  return left;
}

Reals cross(const Reals& a, const Reals& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

std::optional<Reals> multiply(const Reals& left, const Reals& right, uint32_t rows, uint32_t inner,
                              uint32_t columns) {
  if (rows * inner > kMaxLanes || inner * columns > kMaxLanes) return std::nullopt;
  Reals product = {};
  for (uint32_t i = 0; i < rows * columns; ++i) {
    for (uint32_t k = 0; k < inner; ++k)
      product[i] += left[k * rows + i % rows] * right[i / rows * inner + k];
  }
  return product;
}

std::optional<Reals> compute(Op op, Shape result, Shape first, const Reals& a, const Reals& b) {
  switch (op) {
    case Op::Dot: return Reals{dot(a, b)};
    case Op::VectorTimesMatrix: return multiply(a, b, 1, first.rows, result.rows);
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
    case Op::OuterProduct: return multiply(a, b, result.rows, first.columns, result.columns);
    case Op::GlslLength: return Reals{length(a)};
    case Op::GlslDistance: return Reals{length(add_scaled(a, -1, b))};
    case Op::GlslCross: return cross(a, b);
    case Op::GlslNormalize: return add_scaled({}, 1 / length(a), a);
    case Op::GlslReflect: return add_scaled(a, -2 * dot(a, b), b);
    default: return std::nullopt;
  }
}

}  // namespace

Outcome<Numbers> evaluate_linear_algebra(Op op, Shape shape, std::span<const Numbers> operands,
                                         FloatMode mode) {
  Reals inputs[2] = {};
  if (operands.size() > std::size(inputs)) return kNotModelled;
  for (size_t i = 0; i < operands.size(); ++i) {
    for (uint32_t lane = 0; lane < operands[i].count(); ++lane) {
      const std::optional<double> value = mode.read(operands[i].width, operands[i].lanes[lane]);
      if (!value) return kNotModelled;
      inputs[i][lane] = *value;
    }
  }
  const std::optional<Reals> reals = compute(op, shape, operands[0], inputs[0], inputs[1]);
  if (!reals) return kNotModelled;
  Numbers result{shape};
  for (uint32_t lane = 0; lane < shape.count(); ++lane) {
    const auto bits = mode.write(shape.width, (*reals)[lane], Accuracy::Approximate);
    if (!bits) return kNotModelled;
    result.lanes[lane] = *bits;
  }
  return result;
}

}  // namespace spur
