// The operations that work lane by lane.
#include "semantics/operations/lanes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execute/compute.hpp"
#include "semantics/operations/numbers.hpp"
#include "semantics/operations/typical.hpp"

namespace spur::execute {
namespace {

struct LaneOperands {
  Cell cells[kMaxOperands];
  Scalar scalars[kMaxOperands];
  uint32_t count = 0;
  uint32_t flaws = 0;
  bool poisons_on_fault = false;
};

// Every device gives the nearest result for these, unless it may fuse or regroup them.
bool is_correctly_rounded(Op op) {
  return one_of(op, Op::FAdd, Op::FSub, Op::FMul, Op::VectorTimesScalar, Op::MatrixTimesScalar,
                Op::FmaKHR);
}

// These have no rounding error of their own.
bool is_exact(Op op) {
  return one_of(op, Op::FNegate, Op::FConvert, Op::GlslFAbs, Op::GlslFSign, Op::GlslFloor,
                Op::GlslCeil, Op::GlslTrunc, Op::GlslRound, Op::GlslRoundEven, Op::GlslStep,
                Op::GlslFMin, Op::GlslFMax, Op::GlslFClamp, Op::GlslNMin, Op::GlslNMax,
                Op::GlslNClamp, Op::GlslLdexp, Op::QuantizeToF16);
}

std::optional<Cell> float_lane(Op op, Scalar result, const LaneOperands& operands,
                               FloatLicence licence, FloatUnit& floats) {
  double reals[3] = {};
  for (uint32_t i = 0; i < std::min(operands.count, 3U); ++i) {
    const Scalar scalar = operands.scalars[i];
    reals[i] = scalar.is_float()
                   ? floats.read(operands.cells[i], scalar.width, licence)
                   : static_cast<double>(sign_extend(operands.cells[i].bits, scalar.width));
  }
  if (op == Op::IsNormal) {
    const FloatFormat format(operands.scalars[0].width);
    const uint64_t bits = operands.cells[0].bits;
    return Cell{format.is_finite(bits) && !format.is_below_normal(bits), operands.flaws};
  }
  // The quotient is rounded first, so noise there can move a remainder by a whole divisor.
  if (one_of(op, Op::FMod, Op::FRem)) reals[0] = floats.disturb(reals[0], result.width);
  // A device may round the product, and then contracting changes nothing.
  if (op == Op::GlslFma && licence.is_loose) {
    const double product = floats.disturb(reals[0] * reals[1], result.width);
    reals[0] = to_real(from_real(product, result.width), result.width);
    reals[1] = reals[2];
    op = Op::FAdd;
  }
  // Each term is rounded, and the two may all but cancel.
  if (op == Op::GlslFMix) {
    reals[0] = floats.disturb(reals[0], result.width);
    reals[1] = floats.disturb(reals[1], result.width);
  }
  const Outcome<double> real = typical_result(op, reals[0], reals[1], reals[2]);
  if (real.kind() == kNotModelled) return std::nullopt;
  if (!real) return Cell{result.is_float() ? FloatFormat(result.width).quiet_nan() : 0, kUndefined};
  if (!result.is_float()) return Cell{*real != 0, operands.flaws};
  // No order of a sum rounds where 0 is added to a number that is too large to be flushed.
  const bool adds_nothing = one_of(op, Op::FAdd, Op::FSub) && (reals[0] == 0) != (reals[1] == 0) &&
                            std::abs(*real) >= 0x1p-14;
  const bool varies =
      !is_exact(op) && !adds_nothing && (licence.is_loose || !is_correctly_rounded(op));
  Cell cell =
      floats.write(varies ? floats.disturb(*real, result.width) : *real, result.width, licence);
  cell.flaws |= operands.flaws;
  return cell;
}

Cell saturated(Op op, Scalar result, const LaneOperands& operands) {
  const Cell cell = operands.cells[0];
  if (op == Op::SatConvertUToS)
    return {std::min(cell.bits, low_bits(result.width - 1U)), cell.flaws};
  const bool is_negative = sign_extend(cell.bits, operands.scalars[0].width) < 0;
  return {is_negative ? 0 : std::min(cell.bits, low_bits(result.width)), cell.flaws};
}

std::optional<Cell> lane(Op op, Scalar result, const LaneOperands& operands, FloatLicence licence,
                         FloatUnit& floats) {
  const bool gives_integer = one_of(op, Op::ConvertFToS, Op::ConvertFToU);
  if (operands.scalars[0].is_float() && !gives_integer)
    return float_lane(op, result, operands, licence, floats);
  if (one_of(op, Op::SatConvertSToU, Op::SatConvertUToS)) return saturated(op, result, operands);
  if (op == Op::MatrixTimesScalar) op = Op::IMul;
  Lane lanes[kMaxOperands];
  for (uint32_t i = 0; i < operands.count; ++i)
    lanes[i] = {operands.cells[i].bits, operands.scalars[i].width};
  const Outcome<uint64_t> bits =
      evaluate_lane(op, result.width, {lanes, operands.count},
                    {.rounding = licence.rounding, .keeps_denormals = true});
  const bool has_undefined_divisor =
      op >= Op::UDiv && op <= Op::SMod && !operands.cells[1].is_defined();
  if (gives_integer && operands.flaws != 0) {
    floats.note_undefined_conversion();
    return Cell{*bits, kUndefined};
  }
  if (bits.kind() == kUndefinedBehaviour || (has_undefined_divisor && floats.forgives_specials())) {
    if (operands.poisons_on_fault) return kUndefinedCell;
    undefined_behaviour(gives_integer ? fmt::format("{} does not fit the integer type",
                                                    to_text(operands.cells[0], operands.scalars[0]))
                        : lanes[1].bits == 0 || has_undefined_divisor ? "a division by zero"
                                                                      : "a division overflows");
  }
  // Only a double too small or too large for the evaluator.
  if (bits.kind() == kNotModelled) return gives_integer ? std::optional(Cell()) : std::nullopt;
  return Cell{*bits, bits && operands.flaws == 0 ? 0U : kUndefined};
}

bool keeps_promises(const Instruction& inst, const LaneOperands& operands) {
  for (const bool is_signed : {true, false}) {
    if (!(is_signed ? inst.promises_no_signed_wrap : inst.promises_no_unsigned_wrap) ||
        operands.flaws != 0 ||
        !wraps_around(inst.op, operands.scalars[0].width, operands.cells[0].bits,
                      operands.cells[1].bits, is_signed))
      continue;
    if (operands.poisons_on_fault) return false;
    undefined_behaviour(is_signed ? "it overflows despite NoSignedWrap"
                                  : "it overflows despite NoUnsignedWrap");
  }
  return true;
}

}  // namespace

bool compute_lanes(Operation operation, FloatUnit& floats) {
  const Instruction& inst = operation.inst;
  LaneOperands operands;
  operands.poisons_on_fault = inst.poisons_on_fault;
  operands.count = static_cast<uint32_t>(inst.operands.size());
  if (operands.count == 0 || operands.count > kMaxOperands) return false;
  for (uint32_t at = 0; at < inst.type->cells; ++at) {
    operands.flaws = 0;
    for (uint32_t i = 0; i < operands.count; ++i) {
      // A scalar operand serves every lane.
      operands.cells[i] = operation.cells(i)[at < operation.type_of(i).cells ? at : 0];
      operands.scalars[i] = operation.type_of(i).scalar;
      operands.flaws |= operands.cells[i].flaws;
    }
    if (!keeps_promises(inst, operands)) operands.flaws = kUndefined;
    const std::optional<Cell> cell =
        lane(inst.op, inst.type->scalar, operands, inst.floats, floats);
    if (!cell) return false;
    operation.result()[at] = *cell;
  }
  return true;
}

Cell combine(Op op, Scalar scalar, Cell left, Cell right, FloatLicence licence, FloatUnit& floats) {
  const LaneOperands operands{{left, right}, {scalar, scalar}, 2, left.flaws | right.flaws};
  return lane(op, scalar, operands, licence, floats).value_or(kUndefinedCell);
}

}  // namespace spur::execute
