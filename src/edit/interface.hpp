// Edits of entry points and their variable lists.
#pragma once

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::ir {

template <typename Predicate>
bool remove_from_interface(EntryPoint entry_point, Predicate&& should_remove) {
  uint32_t kept = entry_point.first_interface();
  const uint32_t count = entry_point.operand_count();
  for (uint32_t i = kept; i < count; ++i) {
    const Inst variable = entry_point.operand(i);
    if (should_remove(variable)) continue;
    if (kept != i) entry_point.set_operand(kept, variable);
    ++kept;
  }
  entry_point.graph().truncate_operands(entry_point.handle(), kept);
  return kept != count;
}

template <typename Predicate>
bool remove_from_interfaces(Module& module, Predicate&& should_remove) {
  bool changed = false;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints))
    changed |= remove_from_interface(entry_point, should_remove);
  return changed;
}

// Its execution modes go too, unless another entry point has the same function.
inline void remove_entry_point(EntryPoint entry_point) {
  const Function function = entry_point.function();
  entry_point.erase();
  for (const Use use : function.uses()) {
    if (use.user().is(Op::EntryPoint)) return;
  }
  for (const Use use : function.uses()) {
    if (use.user().as<ModeDeclaration>()) use.user().erase();
  }
}

}  // namespace spur::ir
