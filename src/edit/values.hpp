// Small edits of values that many passes share.
#pragma once

#include "ir/inst.hpp"

namespace spur::ir {

// Erases `inst` if nothing uses it and it has no effect, then its operands likewise. Leaves
// variables, parameters and globals alone. It stops at a phi, whose inputs may come after `inst`,
// where a caller's walk has yet to go.
void erase_if_unused(Inst inst);

// For an instruction that is to run where it did not: removes the decorations that make some
// operands undefined behaviour.
void drop_promises(Inst inst);

// Gives `to` the precision and the non-uniformity of `from`, the decorations that describe a value
// and not the operation that made it.
void copy_value_decorations(Inst from, Inst to);

}  // namespace spur::ir
