// Bit, relational and logical instructions.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

void check_bit_field_base(const Module& module, const Inst& inst) {
  const Operand base = inst.operand(0);
  require(
      !module.is_vulkan || module.options.allow_vulkan_32_bit_bitwise || base.type().width == 32,
      base, "[RuntimeSpirv-None-10824] must be 32 bits wide, without the maintenance9 feature");
}

void check_comparison(const Inst& inst, Pattern operands, Pattern likeness) {
  const auto [left, right] = inst.operands<2>();
  expect(inst.result(), kBools);
  expect(left, operands.same_lanes());
  expect(right, likeness, left.type());
}

void check_select(const Module& module, const Inst& inst) {
  const auto [condition, if_true, if_false] = inst.operands<3>();
  const Type& type = inst.type();
  const bool takes_composites = module.minor_version >= 4;
  if (type.is(kPointer)) {
    check_variable_pointer(module, inst, type);
  } else if (type.is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage)) {
    require_capability(module, inst, Capability::BindlessTextureNV,
                       "selecting an image or a sampler");
  } else if (type.is(Op::TypeArray, Op::TypeMatrix, Op::TypeStruct)) {
    require(takes_composites, inst, "selecting a composite needs SPIR-V 1.4");
  } else {
    expect(inst.result(), kScalar | kVector);
  }
  if (!takes_composites || !condition.type().is(kBool))
    expect(condition, type.is(kVector) ? kBoolVector.same_lanes() : kBool);
  expect(if_true, kSame);
  expect(if_false, kSame);
}

}  // namespace

void check_logic(const Module& module, const Inst& inst) {
  using enum Op;
  if (inst.op >= IEqual && inst.op <= SLessThanEqual)
    return check_comparison(inst, kInts, kInts.same_size());
  if (inst.op >= FOrdEqual && inst.op <= FUnordGreaterThanEqual)
    return check_comparison(inst, kFloats, kSame);
  switch (inst.op) {
    case ShiftRightLogical:
    case ShiftRightArithmetic:
    case ShiftLeftLogical: return signature(inst, kInts, {kInts.same_size(), kInts.same_lanes()});
    case BitwiseOr:
    case BitwiseXor:
    case BitwiseAnd:
    case Not: return signature(inst, kInts, kInts.same_size());
    case BitFieldInsert: signature(inst, kInts, {kSame, kSame, kInt, kInt}); break;
    case BitFieldSExtract:
    case BitFieldUExtract: signature(inst, kInts, {kSame, kInt, kInt}); break;
    case BitReverse: signature(inst, kInts, {kSame}); break;
    case BitCount: signature(inst, kInts, {kInts.same_lanes()}); break;

    case Any:
    case All: return signature(inst, kBool, {kBoolVector});
    case IsNan:
    case IsInf:
    case IsFinite:
    case IsNormal:
    case SignBitSet: return signature(inst, kBools, {kFloats.same_lanes()});
    case LessOrGreater:
    case Ordered:
    case Unordered: return check_comparison(inst, kFloats, kSame);
    case LogicalEqual:
    case LogicalNotEqual:
    case LogicalOr:
    case LogicalAnd:
    case LogicalNot: return signature(inst, kBools, kSame);
    case Select: return check_select(module, inst);
    default: return;
  }
  check_bit_field_base(module, inst);
}

}  // namespace spur::val
