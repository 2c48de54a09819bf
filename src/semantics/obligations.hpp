// What an instruction asks of the program around it: when it is undefined behaviour, what its
// decorations promise, and what the mere use of a variable switches on.
#pragma once

#include <optional>

#include "grammar/grammar.hpp"

namespace spur {

// False if the extension may change what the core's instructions mean, in a way that no pass
// models. One that the grammar lacks always may.
constexpr bool is_understood(std::optional<Extension> extension) {
  using enum Extension;
  return extension &&
         !one_of(*extension,
                 // The body of a function need not be what a call of it runs.
                 SPV_AMD_weak_linkage, SPV_SAMSUNG_intrinsic, SPV_INTEL_vector_compute,
                 // Specialization may remove any instruction.
                 SPV_INTEL_function_variants,
                 // An ordinary instruction describes a loop, and must stay before its branch.
                 SPV_INTEL_unstructured_loop_controls);
}

// An operation on integers whose result is poison for some operands.
constexpr bool is_partial(Op op) {
  using enum Op;
  return (op >= UDiv && op <= SMod) || (op >= ShiftRightLogical && op <= ShiftLeftLogical) ||
         (op >= BitFieldInsert && op <= BitFieldUExtract) ||
         (op >= SDotAccSat && op <= SUDotAccSat) || one_of(op, GlslUClamp, GlslSClamp);
}

// The decoration makes some operand values undefined behaviour, so it may rely on a guard.
constexpr bool is_promise_about_operands(Decoration kind) {
  return one_of(kind, Decoration::NoSignedWrap, Decoration::NoUnsignedWrap, Decoration::Uniform,
                Decoration::UniformId);
}

// Whether a decoration stays true, and allowed, when its instruction becomes a `new_op` that gives
// the same value.
constexpr bool survives_change_of_opcode(Decoration kind, Op new_op) {
  if (one_of(kind, Decoration::FPRoundingMode, Decoration::SaturatedConversion))
    return new_op >= Op::ConvertFToU && new_op <= Op::FConvert;
  if (kind == Decoration::FPMaxErrorDecorationINTEL) return new_op != Op::CopyObject;
  return !is_promise_about_operands(kind);
}

// It must be given a pointer to the input itself, not to a copy.
constexpr bool is_interpolation(Op op) {
  return op >= Op::GlslInterpolateAtCentroid && op <= Op::GlslInterpolateAtOffset;
}

// A fragment shader that uses such an input runs once for each sample, even if the value is dead.
constexpr bool switches_on_sample_shading(BuiltIn built_in) {
  return one_of(built_in, BuiltIn::SampleId, BuiltIn::SamplePosition);
}
constexpr bool switches_on_sample_shading(Decoration kind) { return kind == Decoration::Sample; }

}  // namespace spur
