// What can differ between the four invocations that take a derivative together. The optimizer must
// prove that a value is uniform; a warning needs a reason to believe that it is not.
#pragma once

#include "ir/ops.hpp"

namespace spur::inspect {

bool takes_derivative(ir::Inst inst);

// Whether a global variable is an input with a value for each invocation.
bool is_varying_input(ir::Inst variable);

// Whether an access chain into a varying input selects a member that does not vary.
bool selects_flat_member(ir::Inst user);

// Whether the result can differ even if the operands do not.
bool varies_by_itself(ir::Inst inst);

// Whether the result is the same even if the operands are not.
bool unifies(ir::Inst inst);

}  // namespace spur::inspect
