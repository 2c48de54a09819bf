// The extended instruction set GLSL.std.450.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

constexpr Pattern kVec2 = kFloatVector.bits(32).of(2);
constexpr Pattern kVec4 = kFloatVector.bits(32).of(4);
constexpr Pattern kIvec2 = kIntVector.bits(32).of(2);

Pattern exponent_pattern(const Module& module, const Type& exponent) {
  return exponent.width == 16 && module.has(Extension::SPV_AMD_gpu_shader_int16) ? kInts
                                                                                 : kInts.bits(32);
}

void check_square(Operand matrix) {
  expect(matrix, kMatrix);
  require(matrix.type().lanes == matrix.type().element().lanes, matrix, "must be a square matrix");
}

void check_split(const Module& module, const Inst& inst, bool yields_exponent) {
  const Type& pair = inst.type();
  const Type& first = pair.member(0);
  const Type& second = pair.member(1);
  require(pair.member_count() == 2 && first.is(kFloats), inst.result(),
          "must be a struct of two members, the first a float or a float vector");
  if (yields_exponent) {
    require(second.is(exponent_pattern(module, second)) && same_lanes(first, second), inst.result(),
            "must have a 32-bit integer for each float as its second member");
  } else {
    require(first == second, inst.result(), "must have two members of one type");
  }
  expect(inst.operand(0), first);
}

// The second result goes through a pointer, which may be untyped.
void check_with_output(const Module& module, const Inst& inst, Pattern output) {
  signature(inst, kFloats, {kSame, kPointer});
  if (inst.operand(1).type().pointee()) expect(inst.operand(1), output.behind_pointer());
  module.check_extra([&] { check_writable(module, inst.operand(1)); });
}

void check_interpolation(const Module& module, const Inst& inst, Pattern place) {
  require_capability(module, inst, Capability::InterpolationFunction, "interpolation");
  const bool takes_halves =
      inst.type().width == 16 && module.has(Extension::SPV_AMD_gpu_shader_half_float);
  signature(inst, takes_halves ? kFloats : kFloats.bits(32), {kAnyType, place});
  Operand interpolant = inst.operand(0);
  // HLSL interpolates a value, which legalization traces back to its variable.
  if (module.options.before_hlsl_legalization && interpolant->is(Op::Load))
    interpolant.def = &interpolant->link(3);
  expect(interpolant, kSame.behind_pointer());
  require(interpolant.type().storage() == StorageClass::Input, interpolant,
          "must point to an input");
  require_stages(module, inst, kFragment);
}

}  // namespace

void check_glsl(const Module& module, const Inst& inst) {
  using enum GlslOp;
  const auto op = static_cast<GlslOp>(inst.word(4));
  if (op >= Radians && op <= Log2) {
    signature(inst, kFloats, kSame);
    return require(inst.type().width <= 32, inst.result(), "must have 16- or 32-bit components");
  }
  switch (op) {
    case SAbs:
    case SSign:
    case UMin:
    case SMin:
    case UMax:
    case SMax:
    case UClamp:
    case SClamp:
    case FindILsb: return signature(inst, kInts, kInts.same_size());
    case FindSMsb:
    case FindUMsb: return signature(inst, kInts.bits(32), {kInts.same_size()});
    case Determinant:
      signature(inst, kFloat, {kMatrix.same_component()});
      return check_square(inst.operand(0));
    case MatrixInverse: check_square(inst.result()); return expect(inst.operand(0), kSame);
    case Modf: return check_with_output(module, inst, kSame);
    case Frexp:
      return check_with_output(
          module, inst, exponent_pattern(module, inst.operand(1).type().pointee()).same_lanes());
    case ModfStruct: return check_split(module, inst, false);
    case FrexpStruct: return check_split(module, inst, true);
    case Ldexp: return signature(inst, kFloats, {kSame, kInts.same_lanes()});
    case PackSnorm4x8:
    case PackUnorm4x8: return signature(inst, kInt32, {kVec4});
    case PackSnorm2x16:
    case PackUnorm2x16:
    case PackHalf2x16: return signature(inst, kInt32, {kVec2});
    case PackDouble2x32: return signature(inst, kFloat.bits(64), {kIvec2});
    case UnpackSnorm4x8:
    case UnpackUnorm4x8: return signature(inst, kVec4, {kInt32});
    case UnpackSnorm2x16:
    case UnpackUnorm2x16:
    case UnpackHalf2x16: return signature(inst, kVec2, {kInt32});
    case UnpackDouble2x32: return signature(inst, kIvec2, {kFloat.bits(64)});
    case Length:
    case Distance:
      signature(inst, kFloat, kFloats.same_component());
      return expect(inst.operand(1), kFloats.same_lanes(), inst.operand(0).type());
    case Cross: return signature(inst, kFloatVector.of(3), {kSame, kSame});
    case Refract: return signature(inst, kFloats, {kSame, kSame, kFloat});
    case InterpolateAtCentroid: return check_interpolation(module, inst, kAnyType);
    case InterpolateAtSample: return check_interpolation(module, inst, kInt32);
    case InterpolateAtOffset:
      return check_interpolation(
          module, inst,
          module.has(Extension::SPV_AMD_gpu_shader_half_float) ? kFloatVector.of(2) : kVec2);
    case IMix: reject(inst, "is reserved");
    default: return signature(inst, kFloats, kSame);
  }
}

}  // namespace spur::val
