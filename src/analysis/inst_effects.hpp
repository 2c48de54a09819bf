// The effects table, refined by an instruction's operands, and what may be done with values of a
// type.
#pragma once

#include "ir/module.hpp"

namespace spur::ir {

Effects refined_effects(Inst inst);

inline Effects effects_of(Inst inst) {
  const Effects general = effects(inst.op());
  const bool is_final =
      general.has(Effect::Speculatable, Effect::IsAccessChain, Effect::IsTerminator);
  return is_final ? general : refined_effects(inst);
}

// It may be deleted when its result is unused.
inline bool is_removable(Inst inst) {
  return !effects_of(inst).has(Effect::Writes, Effect::IsTerminator, Effect::IsDebugInfo);
}

// It may run where it did not before.
bool is_speculatable(Inst inst);

bool can_pass_through_phi(Type type);
// Whether OpSelect can choose between two such values. Before SPIR-V 1.4, a vector also needs a
// vector condition.
bool can_select(Type type);

// NonUniform must reach the pointer or image that is accessed, so a value that has it is not
// redundant with one that lacks it.
inline bool keeps_non_uniform(Inst old_value, Inst new_value) {
  return !old_value.has(Trait::NonUniform) || new_value.has(Trait::NonUniform) ||
         new_value.is_constant();
}

}  // namespace spur::ir
