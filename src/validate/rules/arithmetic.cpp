// Arithmetic instructions.
#include "validate/opcodes.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

// Cooperative matrices of different types may meet, as long as their shapes agree.
void check_cooperative_arithmetic(const Inst& inst, Pattern kind) {
  expect(inst.result(), kind);
  require(!inst.is(Op::FMul, Op::IMul) || inst.type().is(Op::TypeCooperativeMatrixKHR), inst,
          "cannot multiply NV cooperative matrices");
  for (Operand operand = inst.operand(0); operand; operand = operand.next()) {
    expect(operand, kind.same_width());
    check_same_cooperative_shape(inst, inst.type(), operand.type());
    if (inst.type().is(kFloatCooperative)) expect(operand, kind.same_component());
  }
}

void check_dot(const Module& module, const Inst& inst) {
  const auto [left, right] = inst.operands<2>();
  signature(inst, kFloat, kFloatVector.same_component());
  expect(right, kFloatVector.same_lanes(), left.type());
  if (inst.type().holds(Content::BFloat16))
    require_capability(module, inst, Capability::BFloat16DotProductKHR, "a bfloat16 result");
}

void check_vector_times_matrix(const Inst& inst) {
  const auto [vector, matrix] = inst.operands<2>();
  signature(inst, kFloatVector,
            {kFloatVector.same_component(), kMatrix.same_component().same_lanes()});
  expect(vector, kFloatVector.same_lanes(), matrix.type().element());
}

void check_matrix_times_vector(const Inst& inst) {
  const auto [matrix, vector] = inst.operands<2>();
  signature(inst, kFloatVector, {kMatrix, kFloatVector.same_component()});
  require(matrix.type().element() == inst.type(), matrix, "must have columns of type {}",
          inst.type());
  expect(vector, kFloatVector.same_lanes(), matrix.type());
}

void check_matrix_times_matrix(const Inst& inst) {
  const auto [left, right] = inst.operands<2>();
  signature(inst, kMatrix, {kMatrix, kMatrix.same_component().same_lanes()});
  require(left.type().element() == inst.type().element(), left, "must have columns of type {}",
          inst.type().element());
  require(left.type().lanes == right.type().element().lanes, right,
          "must have a row for each of the left matrix's {} columns", left.type().lanes);
}

void check_outer_product(const Inst& inst) {
  const auto [column, row] = inst.operands<2>();
  expect(inst.result(), kMatrix);
  expect(column, inst.type().element());
  expect(row, kFloatVector.same_component().same_lanes());
}

void check_extended_arithmetic(const Inst& inst, Pattern halves) {
  const Type& pair = inst.type();
  require(pair.member_count() == 2 && pair.member(0) == pair.member(1) && pair.member(0).is(halves),
          inst.result(), "must be a struct of two members of one type: {}", halves);
  for (const Operand operand : inst.operands<2>()) expect(operand, pair.member(0));
}

void check_integer_dot(const Module& module, const Inst& inst) {
  const auto [left, right, accumulator] = inst.operands<3>();
  const bool is_unsigned = inst.is(Op::UDot, Op::UDotAccSat);
  const bool is_mixed = inst.is(Op::SUDot, Op::SUDotAccSat);
  const bool accumulates = inst.is(Op::SDotAccSat, Op::UDotAccSat, Op::SUDotAccSat);
  const Type& input = left.type();
  expect(inst.result(), is_unsigned ? kUint : kInt);
  expect(left, kInts);
  expect(right, kInts.same_size(), input);
  if (accumulates) expect(accumulator, kSame);

  if (input.is(kInt)) {
    expect(left, kInt32);
    require(inst.operand(accumulates ? 3 : 2), inst, "scalar operands need a Packed Vector Format");
    require(inst.type().width >= 8, inst.result(), "is narrower than the packed components");
    return require_capability(module, inst, Capability::DotProductInput4x8BitPacked,
                              "a packed operand");
  }
  require(inst.type().width >= input.width, inst.result(),
          "is narrower than the operands' components");
  if (is_unsigned) expect(left, kUintVector);
  if (is_unsigned || is_mixed) expect(right, kUintVector);
  if (!input.is(kIntVector.bits(8).of(4)) || !module.has(Capability::DotProductInput4x8Bit))
    require_capability(module, inst, Capability::DotProductInputAll, "this vector type");
}

void check_mixed_dot(const Module& module, const Inst& inst) {
  const auto [left, right, accumulator] = inst.operands<3>();
  const bool is_bfloat = left.type().holds(Content::BFloat16);
  if (inst.is(Op::FDot4MixAcc32VALVE)) {
    return signature(inst, kFloat32,
                     {kFloatVector.bits(8).of(4), kFloatVector.bits(8).of(4), kSame});
  }
  const bool is_wide = inst.is(Op::FDot2MixAcc32VALVE);
  expect(left, kFloatVector.bits(16).of(2));
  expect(right, left.type());
  expect(inst.result(), is_wide ? kFloat32 : kSame, left.type().component());
  expect(accumulator, kSame);
  const Capability for_half = is_wide ? Capability::DotProductFloat16AccFloat32VALVE
                                      : Capability::DotProductFloat16AccFloat16VALVE;
  require_capability(module, inst, is_bfloat ? Capability::DotProductBFloat16AccVALVE : for_half,
                     "this encoding");
}

void check_bfloat_multiply_add(const Inst& inst) {
  signature(inst, kFloat32, {kFloat.bits(16), kFloat.bits(16), kSame});
  for (const Operand factor : inst.operands<2>())
    require(factor.type().holds(Content::BFloat16), factor, "must be a bfloat16");
}

bool takes_exotic_floats(const Inst& inst, const Type& type) {
  if (inst.is(Op::BFloat16MulAddQCOM)) return true;
  switch (class_of(inst.op)) {
    case OpClass::Arithmetic:
      return (inst.is(Op::CooperativeMatrixMulAddKHR) && !type.holds(Content::Microscaling)) ||
             (inst.is(Op::Dot) && type.holds(Content::BFloat16));
    case OpClass::RelationalAndLogical: return inst.is(Op::Select);
    case OpClass::Extension: return is_non_semantic(inst.ext_set) || is_debug_info(inst.ext_set);
    case OpClass::Atomic:
    case OpClass::Derivative:
    case OpClass::Group:
    case OpClass::NonUniform: return false;
    default: return true;
  }
}

}  // namespace

void check_exotic_floats(const Inst& inst) {
  const auto check = [&inst](const Type& type) {
    require(!type.holds(Content::BFloat16, Content::Float8, Content::Microscaling) ||
                takes_exotic_floats(inst, type),
            inst, "cannot work on {}, which is for storage and conversion", type);
  };
  check(inst.type());
  for (const Inst* operand : inst.links_from(inst.first_operand)) check(operand->type());
}

void check_arithmetic(const Module& module, const Inst& inst) {
  using enum Op;
  const bool is_cooperative = inst.type().is(kCooperative);
  switch (inst.op) {
    case FAdd:
    case FSub:
    case FMul:
    case FDiv:
    case FNegate:
      if (is_cooperative) return check_cooperative_arithmetic(inst, kFloatCooperative);
      [[fallthrough]];
    case FRem:
    case FMod:
    case FmaKHR: return signature(inst, kFloats, kSame);
    case IAdd:
    case ISub:
    case IMul:
    case SDiv:
    case SNegate:
      if (is_cooperative) return check_cooperative_arithmetic(inst, kIntCooperative);
      [[fallthrough]];
    case SRem:
    case SMod: return signature(inst, kInts, kInts.same_size());
    case UDiv:
      if (is_cooperative) return check_cooperative_arithmetic(inst, kUintCooperative);
      [[fallthrough]];
    case UMod: return signature(inst, kUints, kSame);
    case VectorTimesScalar: return signature(inst, kFloatVector, {kSame, kFloat.same_component()});
    case MatrixTimesScalar:
      return signature(inst, kMatrix | kCooperative, {kSame, kNumber.same_component()});
    case VectorTimesMatrix: return check_vector_times_matrix(inst);
    case MatrixTimesVector: return check_matrix_times_vector(inst);
    case MatrixTimesMatrix: return check_matrix_times_matrix(inst);
    case OuterProduct: return check_outer_product(inst);
    case Dot: return check_dot(module, inst);
    case IAddCarry:
    case ISubBorrow:
    case UMulExtended: return check_extended_arithmetic(inst, kUints);
    case SMulExtended: return check_extended_arithmetic(inst, kInts);
    case SDot:
    case UDot:
    case SUDot:
    case SDotAccSat:
    case UDotAccSat:
    case SUDotAccSat: return check_integer_dot(module, inst);
    case BFloat16MulAddQCOM: return module.check_extra([&] { check_bfloat_multiply_add(inst); });
    case FDot2MixAcc32VALVE:
    case FDot2MixAcc16VALVE:
    case FDot4MixAcc32VALVE: return check_mixed_dot(module, inst);
    default: return;
  }
}

}  // namespace spur::val
