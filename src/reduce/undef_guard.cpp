#include "reduce/undef_guard.hpp"

#include "edit/pointers.hpp"

namespace spur::reduction {

using namespace ir;

UndefGuard::UndefGuard(Module& module, bool is_strict) : module_(module), is_strict_(is_strict) {
  if (!is_strict) return;
  hide_old_undefs();
  for (const Function function : module.functions()) {
    if (!function.entry()) continue;
    for (const Variable variable : local_variables(function)) note_writes(variable);
  }
}

// The kits would give them new uses unnoticed, but intern() passes over what is decorated.
void UndefGuard::hide_old_undefs() const {
  for (const Inst global : module_.globals()) {
    if (global.is_undef()) global.edit().traits |= raw(Trait::OtherDecoration);
  }
}

void UndefGuard::note_writes(Variable variable) {
  all_accesses(variable, [&](Use use) {
    if (effects(use.user().op()).has(Effect::Writes)) writes_.push_back({variable, use.user()});
    return true;
  });
}

bool UndefGuard::settle(const Fillers& fillers) const {
  for (const auto& [variable, writer] : writes_) {
    if (writer.is_erased() && !variable.is_erased() && variable.is_used())
      initialize_with_zero(variable, fillers);
  }
  for (const Inst global : module_.globals()) {
    if (!global.is_undef() || global.handle() < module_.loaded_end) continue;
    if (fillers.has_zero(global.type())) {
      global.rewrite(Op::ConstantNull, {});
    } else if (is_strict_) {
      return false;
    }
  }
  return true;
}

void initialize_with_zero(Variable local, const Fillers& fillers) {
  if (!local.initializer() && fillers.has_zero(local.value_type()))
    local.append_operand(fillers.zero(local.value_type()));
}

}  // namespace spur::reduction
