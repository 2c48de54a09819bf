#include "edit/values.hpp"

#include "analysis/legality.hpp"
#include "semantics/obligations.hpp"

namespace spur::ir {
namespace {

bool is_dead(Inst inst) {
  return !inst.is_global() && !inst.is_erased() && !inst.is_used() &&
         !inst.is(Op::Label, Op::Variable, Op::FunctionParameter) && may_delete(inst);
}

}  // namespace

void erase_if_unused(Inst inst) {
  if (!is_dead(inst)) return;
  Vec<Inst> candidates = {inst};
  while (!candidates.empty()) {
    const Inst candidate = candidates.pop();
    if (!is_dead(candidate)) continue;
    if (!candidate.is(Op::Phi))
      candidate.for_each_id([&](Inst operand) { candidates.push_back(operand); });
    candidate.erase();
  }
}

void drop_promises(Inst inst) {
  for (const Annotation annotation : inst.annotations()) {
    const std::optional<Decoration> kind = annotation.kind();
    if (kind && is_promise_about_operands(*kind)) annotation.erase();
  }
}

void copy_value_decorations(Inst from, Inst to) {
  if (from.has(Trait::RelaxedPrecision) && !to.has(Trait::RelaxedPrecision))
    to.module().decorate(to, Decoration::RelaxedPrecision);
  if (from.has(Trait::NonUniform) && !to.has(Trait::NonUniform))
    to.module().decorate(to, Decoration::NonUniform);
}

}  // namespace spur::ir
