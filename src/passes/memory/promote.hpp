#pragma once

#include "passes/memory/phi_budget.hpp"

namespace spur::passes {

struct PromotePolicy {
  // Also takes vectors and matrices that are accessed by component.
  bool through_chains = true;
  // Leaves every variable that would need a phi.
  bool without_phis = false;
  // Also makes phis of images and pointers, which are invalid unless later passes remove them.
  bool allows_illegal_phis = false;
  PhiAllowance allowance = kPhisForSpeed;
};

// Replaces local variables that are only loaded and stored by SSA values.
bool promote_variables(ir::Function function, PromotePolicy policy = {});

}  // namespace spur::passes
