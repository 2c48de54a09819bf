// The questions that a pass asks before it deletes, moves or replaces an instruction. They cover
// effects, undefined behaviour, uniformity, helper invocations and static use. Invariance is a
// matter of floating-point freedoms, and so is in fold/freedoms.hpp.
#pragma once

#include "analysis/cfg.hpp"
#include "analysis/inst_effects.hpp"

namespace spur::ir {

// If its result is unused.
inline bool may_delete(Inst inst) {
  return !effects_of(inst).has(Effect::Writes, Effect::IsTerminator, Effect::IsDebugInfo);
}

// False if being listed by an entry point is all that the global variable needs to have an effect.
bool may_delete_unused_variable(Inst variable);

// False if `read`, which stands in a loop, may be what the loop waits for.
bool may_delete_loop_around(Inst read, const Cfg& cfg);

// Whether the body of `callee` means the same in its caller, and nothing asks to keep it apart.
bool may_inline(Function callee);

// Whether it may run where it did not, once edit/values.hpp has made it drop_promises().
bool may_speculate(Inst inst);
// The same, also counting the accesses and divisions that their constant operands make harmless.
bool needs_no_guard(Inst inst);
// Whether each integer operand may be of a signed or an unsigned type, to the same effect.
bool takes_either_signedness(Inst inst);
// Whether it is harmless as it stands with any operands, undefined ones too.
bool takes_any_operands(Inst inst);

// Whether it matters which invocations run it together: for its result, or because an index that
// it relies on is uniform only among those.
bool depends_on_company(Inst inst);

// Whether `inst` may move to `block`, or run there again, as far as its company goes. `inst` must
// dominate the block.
bool may_move_to(Inst inst, Block block, const Cfg& cfg);

// Whether `value`, which has the same bits, may stand for `old`. NonUniform must reach the pointer
// or image that is accessed, so a value that has it is not redundant with one that lacks it.
inline bool may_replace(Inst old, Inst value) {
  return !old.has(Trait::NonUniform) || value.has(Trait::NonUniform) || value.is_constant();
}

// Whether `load` may be replaced by `stored`, the last value stored to its memory.
bool may_forward(Inst stored, Load load);

}  // namespace spur::ir
