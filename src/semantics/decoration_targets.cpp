#include "semantics/decoration_targets.hpp"

#include "semantics/effects.hpp"
#include "support/bits.hpp"

namespace spur::grammar {

bool is_for_memory_object(Decoration decoration) {
  using enum Decoration;
  return one_of(decoration, NoPerspective, Flat, Centroid, Sample, Patch, Restrict, Aliased,
                Volatile, Coherent, XfbBuffer, XfbStride, Stream, RestrictPointer, AliasedPointer,
                PerPrimitiveEXT, NonWritable, NonReadable, Component);
}

const char* missed_target(Decoration decoration, Op op) {
  using enum Decoration;
  const auto unless = [](bool fits, const char* target) { return fits ? nullptr : target; };
  const bool is_variable = one_of(op, Op::Variable, Op::UntypedVariableKHR);
  switch (decoration) {
    case RowMajor:
    case ColMajor:
    case MatrixStride:
    case OffsetIdEXT: return "a struct member";
    case RelaxedPrecision: return unless(!is_type(op), "something other than a type");
    case SpecId:
      return unless(one_of(op, Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse,
                           Op::SpecConstantDataKHR, Op::SpecConstantStringAMDX),
                    "a scalar specialization constant");
    case Block:
    case BufferBlock:
    case GLSLShared:
    case GLSLPacked:
    case CPacked: return unless(op == Op::TypeStruct, "a struct type");
    case ArrayStride:
      return unless(one_of(op, Op::TypeArray, Op::TypeRuntimeArray, Op::TypePointer,
                           Op::TypeUntypedPointerKHR),
                    "an array or pointer type");
    case Decoration::BuiltIn:
      return unless(is_variable || effects(op).has(Effect::IsConstant, Effect::IsSpecConstant),
                    "a variable or a constant");
    case Invariant:
    case Constant:
    case Location:
    case Index:
    case Binding:
    case DescriptorSet:
    case InputAttachmentIndex: return unless(is_variable, "a variable");
    default:
      return unless(
          !is_for_memory_object(decoration) || is_variable ||
              one_of(op, Op::FunctionParameter, Op::RawAccessChainNV, Op::BufferPointerEXT),
          "a variable or a pointer parameter");
  }
}

}  // namespace spur::grammar
