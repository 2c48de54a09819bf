#include "semantics/operations/numbers.hpp"

#include <algorithm>
#include <tuple>

#include "semantics/effects.hpp"

namespace spur {
namespace {

// A scalar operand serves every lane.
Outcome<Numbers> evaluate_each_lane(Op op, Shape shape, std::span<const Numbers> operands,
                                    FloatMode mode) {
  Numbers result{shape};
  std::optional<OutcomeKind> lack;
  for (uint32_t lane = 0; lane < shape.count(); ++lane) {
    Lane lanes[kMaxOperands];
    for (size_t i = 0; i < operands.size(); ++i)
      lanes[i] = {operands[i].lanes[operands[i].count() == 1 ? 0 : lane], operands[i].width};
    const auto bits = evaluate_lane(op, shape.width, {lanes, operands.size()}, mode);
    if (bits.kind() == kUndefinedBehaviour) return kUndefinedBehaviour;
    if (!bits && lack != kNotModelled) lack = bits.kind();
    result.lanes[lane] = *bits;
  }
  return lack ? Outcome<Numbers>(*lack) : result;
}

Numbers reduce_booleans(Op op, const Numbers& vector) {
  const auto set = static_cast<uint32_t>(std::count(vector.lanes, vector.lanes + vector.rows, 1));
  return {{.width = 1}, {op == Op::Any ? set != 0 : set == vector.rows}};
}

Numbers transpose(const Numbers& matrix) {
  Numbers result{{matrix.width, matrix.columns, matrix.rows}};
  for (uint32_t i = 0; i < matrix.count(); ++i)
    result.lanes[i % matrix.rows * result.rows + i / matrix.rows] = matrix.lanes[i];
  return result;
}

Outcome<Numbers> evaluate_pair(Op op, Shape shape, const Numbers& left, const Numbers& right) {
  if (shape.columns != 2) return kNotModelled;
  Numbers result{shape};
  for (uint32_t row = 0; row < shape.rows; ++row) {
    std::tie(result.lanes[row], result.lanes[shape.rows + row]) =
        evaluate_extended(op, shape.width, left.lanes[row], right.lanes[row]);
  }
  return result;
}

}  // namespace

Outcome<Numbers> evaluate(Op op, Shape result, std::span<const Numbers> operands, FloatMode mode) {
  switch (op) {
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return evaluate_each_lane(Op::FMul, result, operands, mode);
    case Op::Any:
    case Op::All: return reduce_booleans(op, operands[0]);
    case Op::Transpose: return transpose(operands[0]);
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return evaluate_pair(op, result, operands[0], operands.back());
    default: break;
  }
  if (effects(op).has(Effect::Lanewise)) return evaluate_each_lane(op, result, operands, mode);
  if (op == Op::Bitcast || (op >= Op::GlslPackSnorm4x8 && op <= Op::GlslUnpackDouble2x32))
    return evaluate_packing(op, result, operands[0], mode);
  return evaluate_linear_algebra(op, result, operands, mode);
}

}  // namespace spur
