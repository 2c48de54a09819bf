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

// A logical pointer cannot: that would make it a variable pointer, which must not point into a
// matrix, for one.
bool can_pass_through_phi(Type type);
// The same for one value. A driver looks at the chain that made an address, for a matrix's layout
// or a raw chain's bounds.
bool can_carry_in_phi(Inst value);
// For what is loaded from a variable or returned, since such a pointer is variable already.
bool can_join_in_phi(Type type);
// Whether OpSelect can choose between two such values. Before SPIR-V 1.4, a vector also needs a
// vector condition.
bool can_select(Type type);

}  // namespace spur::ir
