// The operations that mix the lanes of their operands.
#include <algorithm>
#include <cmath>

#include "execute/compute.hpp"
#include "semantics/operations/numbers.hpp"
#include "semantics/operations/typical.hpp"
#include "support/vec.hpp"

namespace spur::execute {
namespace {

using Reals = Vec<double>;

class Geometry {
 public:
  Geometry(Operation operation, FloatUnit& floats)
      : operation_(operation),
        inst_(operation.inst),
        floats_(floats),
        width_(inst_.type->scalar.width) {}

  bool run() {
    const Reals a = reals(0);
    const Reals b = reals(1);
    const uint32_t rows = inst_.type->is_matrix() ? inst_.type->element->cells : inst_.type->cells;
    switch (inst_.op) {
      case Op::Dot: return write({dot(a, b)});
      case Op::VectorTimesMatrix: return multiply(a.size(), 1);
      case Op::MatrixTimesVector:
      case Op::MatrixTimesMatrix:
      case Op::OuterProduct: return multiply(a.size() / rows, rows);
      case Op::GlslLength: return write({length(a)});
      case Op::GlslDistance: return write({length(add_scaled(a, -1, b))});
      case Op::GlslNormalize: return write(add_scaled(Reals(a.size(), 0), 1 / length(a), a));
      case Op::GlslReflect: return write(add_scaled(a, -2 * dot(a, b), b));
      case Op::GlslRefract: return write(refract(a, b, reals(2)[0]));
      case Op::GlslFaceForward:
        return write(add_scaled(Reals(a.size(), 0), dot(reals(2), b) < 0 ? 1 : -1, a));
      case Op::GlslCross: {
        Reals product(a.size(), 0);
        for (uint32_t i = 0; i < 3; ++i)
          product[i] =
              term(a[(i + 1) % 3] * b[(i + 2) % 3]) - term(a[(i + 2) % 3] * b[(i + 1) % 3]);
        return write(product);
      }
      case Op::GlslDeterminant: return write({determinant(a, side_of(a))});
      case Op::GlslMatrixInverse: return write(inverse(a));
      default: return false;
    }
  }

 private:
  Reals reals(size_t operand) const {
    Reals values;
    if (operand >= inst_.operands.size()) return values;
    const Type& type = operation_.type_of(operand);
    for (const Cell cell : std::span(operation_.cells(operand), type.cells))
      values.push_back(floats_.read(cell, type.scalar.width, inst_.floats));
    return values;
  }

  bool write(const Reals& values) {
    uint32_t flaws = 0;
    for (size_t i = 0; i < inst_.operands.size(); ++i) {
      for (const Cell cell : std::span(operation_.cells(i), operation_.type_of(i).cells))
        flaws |= cell.flaws;
    }
    for (uint32_t i = 0; i < values.size(); ++i) put(i, values[i], flaws);
    return true;
  }

  void put(uint32_t at, double value, uint32_t flaws) {
    Cell& cell = operation_.result()[at] = floats_.write(term(value), width_, inst_.floats);
    cell.flaws |= flaws;
  }

  double term(double value) { return floats_.disturb(value, width_); }

  double dot(const Reals& a, const Reals& b) {
    double sum = 0;
    for (uint32_t i = 0; i < a.size(); ++i) sum += term(a[i] * b[i]);
    return sum;
  }
  double length(const Reals& a) { return std::sqrt(dot(a, a)); }

  Reals add_scaled(Reals a, double factor, const Reals& b) {
    for (uint32_t i = 0; i < a.size(); ++i) a[i] += term(factor * b[i]);
    return a;
  }

  // An undefined element spoils only the sums that it is a term of.
  bool multiply(uint32_t inner, uint32_t rows) {
    for (uint32_t at = 0; at < inst_.type->cells; ++at) {
      double sum = 0;
      uint32_t flaws = 0;
      for (uint32_t k = 0; k < inner; ++k) {
        const Cell left = operation_.cells(0)[k * rows + at % rows];
        const Cell right = operation_.cells(1)[at / rows * inner + k];
        sum += term(to_real(left.bits, width_) * to_real(right.bits, width_));
        flaws |= left.flaws | right.flaws;
      }
      put(at, sum, flaws);
    }
    return true;
  }

  Reals refract(const Reals& incident, const Reals& normal, double ratio) {
    const double cosine = dot(normal, incident);
    const double k = 1 - term(ratio * ratio * (1 - cosine * cosine));
    Reals zero(incident.size(), 0);
    if (k < 0) return zero;
    return add_scaled(add_scaled(zero, ratio, incident), -(ratio * cosine + std::sqrt(k)), normal);
  }

  static uint32_t side_of(const Reals& matrix) {
    return static_cast<uint32_t>(std::lround(std::sqrt(matrix.size())));
  }

  double cofactor(const Reals& matrix, uint32_t side, uint32_t column, uint32_t row) {
    Reals rest;
    for (uint32_t i = 0; i < matrix.size(); ++i) {
      if (i / side != column && i % side != row) rest.push_back(matrix[i]);
    }
    return ((column + row) % 2 == 0 ? 1 : -1) * determinant(rest, side - 1);
  }

  double determinant(const Reals& matrix, uint32_t side) {
    double sum = side == 0 ? 1 : 0;
    for (uint32_t row = 0; row < side; ++row)
      sum += term(matrix[row] * cofactor(matrix, side, 0, row));
    return sum;
  }

  Reals inverse(const Reals& matrix) {
    const uint32_t side = side_of(matrix);
    const double whole = determinant(matrix, side);
    Reals result;
    for (uint32_t i = 0; i < matrix.size(); ++i)
      result.push_back(cofactor(matrix, side, i % side, i / side) / whole);
    return result;
  }

  Operation operation_;
  const Instruction& inst_;
  FloatUnit& floats_;
  uint32_t width_;
};

// Gives the two members of OpIAddCarry and its like.
void extend(Operation operation) {
  const uint32_t width = operation.type_of(0).scalar.width;
  const uint32_t lanes = operation.type_of(0).cells;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const Cell x = operation.cells(0)[lane];
    const Cell y = operation.cells(1)[lane];
    const auto [low, high] = evaluate_extended(operation.inst.op, width, x.bits, y.bits);
    operation.result()[lane] = {low, x.flaws | y.flaws};
    operation.result()[lanes + lane] = {high, x.flaws | y.flaws};
  }
}

// Gives the two members of ModfStruct and FrexpStruct.
void split_real(Operation operation) {
  const uint32_t width = operation.type_of(0).scalar.width;
  const uint32_t lanes = operation.type_of(0).cells;
  const Scalar second = operation.inst.type->members[1].type->scalar;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const Cell cell = operation.cells(0)[lane];
    const double real = to_real(cell.bits, width);
    double whole = 0;
    int exponent = 0;
    const double part = second.is_float() ? std::modf(real, &whole) : std::frexp(real, &exponent);
    const uint32_t flaws = second.is_float() || std::isfinite(real) ? cell.flaws : kUndefined;
    operation.result()[lane] = {from_real(part, width), flaws};
    operation.result()[lanes + lane] = {
        second.is_float() ? from_real(whole, width)
                          : static_cast<uint64_t>(exponent) & low_bits(second.width),
        flaws};
  }
}

void reduce_booleans(Operation operation) {
  const uint64_t decisive = operation.inst.op == Op::Any ? 1 : 0;
  Cell result{1 - decisive};
  for (const Cell cell : std::span(operation.cells(0), operation.type_of(0).cells)) {
    if (cell.is_defined() && cell.bits == decisive) {
      result = cell;
      break;
    }
    result.flaws |= cell.flaws;
  }
  *operation.result() = result;
}

// OpSDot and its like. A scalar operand holds four bytes.
void integer_dot(Operation operation) {
  const Op op = operation.inst.op;
  const bool is_signed[] = {!one_of(op, Op::UDot, Op::UDotAccSat),
                            one_of(op, Op::SDot, Op::SDotAccSat)};
  const Type& type = operation.type_of(0);
  const bool is_packed = type.cells == 1;
  uint32_t flaws = 0;
  const auto factor = [&](size_t operand, uint32_t lane) {
    const Cell cell = operation.cells(operand)[is_packed ? 0 : lane];
    flaws |= cell.flaws;
    const uint64_t bits = is_packed ? cell.bits >> lane * 8 & 0xFF : cell.bits;
    return is_signed[operand]
               ? static_cast<uint64_t>(sign_extend(bits, is_packed ? 8 : type.scalar.width))
               : bits;
  };
  uint64_t sum = 0;
  for (uint32_t lane = 0; lane < (is_packed ? 4 : type.cells); ++lane)
    sum += factor(0, lane) * factor(1, lane);
  const uint32_t width = operation.inst.type->scalar.width;
  sum &= low_bits(width);
  if (op >= Op::SDotAccSat) {
    const Cell start = *operation.cells(2);
    flaws |= start.flaws;
    const uint64_t largest = low_bits(is_signed[0] ? width - 1 : width);
    const bool is_negative = is_signed[0] && sign_extend(sum, width) < 0;
    sum = !wraps_around(Op::IAdd, width, sum, start.bits, is_signed[0]) ? sum + start.bits
          : is_negative                                                 ? ~largest
                                                                        : largest;
  }
  *operation.result() = {sum & low_bits(width), flaws};
}

struct Packing {
  enum Encoding : uint8_t { kHalf, kUnorm, kSnorm } encoding;
  uint32_t width;

  double scale() const {
    return static_cast<double>(low_bits(encoding == kSnorm ? width - 1 : width));
  }
  uint64_t pack(double real) const {
    if (encoding == kHalf) return from_real(real, 16);
    const double clamped = std::fmin(std::fmax(real, encoding == kSnorm ? -1.0 : 0.0), 1.0);
    return static_cast<uint64_t>(std::llrint(clamped * scale())) & low_bits(width);
  }
  double unpack(uint64_t bits) const {
    if (encoding == kHalf) return to_real(bits, 16);
    const auto field = encoding == kSnorm ? sign_extend(bits, width) : static_cast<int64_t>(bits);
    return std::max(static_cast<double>(field) / scale(), -1.0);
  }
};

void convert_packed(Operation operation, FloatUnit& floats) {
  using enum Op;
  const Op op = operation.inst.op;
  const bool packs = op <= GlslPackHalf2x16;
  const uint32_t lanes = packs ? operation.type_of(0).cells : operation.inst.type->cells;
  const bool is_snorm =
      one_of(op, GlslPackSnorm4x8, GlslPackSnorm2x16, GlslUnpackSnorm4x8, GlslUnpackSnorm2x16);
  const Packing packing{one_of(op, GlslPackHalf2x16, GlslUnpackHalf2x16) ? Packing::kHalf
                        : is_snorm                                       ? Packing::kSnorm
                                                                         : Packing::kUnorm,
                        32 / lanes};
  Cell word = packs ? Cell() : *operation.cells(0);
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    if (packs) {
      const Cell cell = operation.cells(0)[lane];
      // A zero keeps its sign here; what computed it has had its own noise.
      const double real = to_real(cell.bits, 32);
      word.bits |= packing.pack(real == 0 ? real : floats.disturb(real, 32))
                   << lane * packing.width;
      word.flaws |= cell.flaws;
    } else {
      const double real =
          packing.unpack(word.bits >> lane * packing.width & low_bits(packing.width));
      operation.result()[lane] = {from_real(real, 32), word.flaws};
    }
  }
  if (packs) *operation.result() = word;
}

// Each invocation holds the whole of a cooperative matrix, so each does all the work.
void multiply_add(Operation operation, FloatUnit& floats) {
  const Type& type = *operation.inst.type;
  const uint32_t columns = type.cells / type.rows;
  const uint32_t inner = operation.type_of(0).cells / type.rows;
  const uint32_t signs = operation.inst.literals.empty() ? 0 : operation.inst.literals[0];
  uint32_t flaws = 0;
  const auto element = [&](size_t operand, uint32_t at) {
    const Cell cell = operation.cells(operand)[at];
    const Scalar scalar = operation.type_of(operand).scalar;
    flaws |= cell.flaws;
    if (scalar.is_float()) return to_real(cell.bits, scalar.width);
    const bool is_signed = (signs >> operand & 1) != 0;
    return is_signed ? static_cast<double>(sign_extend(cell.bits, scalar.width))
                     : static_cast<double>(cell.bits);
  };
  for (uint32_t at = 0; at < type.cells; ++at) {
    flaws = 0;
    double sum = element(2, at);
    for (uint32_t k = 0; k < inner; ++k)
      sum += element(0, at / columns * inner + k) * element(1, k * columns + at % columns);
    Cell& out = operation.result()[at];
    out = type.scalar.is_float() ? floats.write(floats.disturb(sum, type.scalar.width),
                                                type.scalar.width, operation.inst.floats)
                                 : Cell{static_cast<uint64_t>(std::llrint(std::fmod(sum, 0x1p62))) &
                                        low_bits(type.scalar.width)};
    out.flaws |= flaws;
  }
}

}  // namespace

bool compute_vector_math(Operation operation, FloatUnit& floats) {
  const Op op = operation.inst.op;
  if (one_of(op, Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended)) {
    extend(operation);
  } else if (one_of(op, Op::GlslModfStruct, Op::GlslFrexpStruct)) {
    split_real(operation);
  } else if (one_of(op, Op::Any, Op::All)) {
    reduce_booleans(operation);
  } else if (op >= Op::SDot && op <= Op::SUDotAccSat) {
    integer_dot(operation);
  } else if (op >= Op::GlslPackSnorm4x8 && op <= Op::GlslUnpackUnorm4x8) {
    convert_packed(operation, floats);
  } else if (one_of(op, Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddNV)) {
    multiply_add(operation, floats);
  } else {
    const bool is_real =
        operation.inst.type->scalar.is_float() && !operation.inst.operands.empty() &&
        std::ranges::all_of(operation.inst.operands,
                            [](const Operand& operand) { return operand.type->scalar.is_float(); });
    return is_real && Geometry(operation, floats).run();
  }
  return true;
}

}  // namespace spur::execute
