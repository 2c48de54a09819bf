// N variables that live across a join of N paths take N * N phi inputs. Memory says the same in
// linear space, so such variables stay there.
#pragma once

#include "edit/ssa_builder.hpp"

namespace spur::passes {

// In phi inputs.
struct PhiAllowance {
  // What each variable may take for each of its loads and stores.
  uint32_t per_access;
  // The variables of a function that need more share the rest, and get it only if all of them fit.
  uint32_t shared;
  uint32_t shared_per_instruction;
};

inline constexpr PhiAllowance kPhisForSpeed{16, 1 << 15, 4};
inline constexpr PhiAllowance kPhisForSize{8, 1 << 9, 0};

// Keeps those that fit the allowance, and those that hold resources, which must not stay in memory.
void drop_costly_variables(Vec<ir::Variable>& variables, ir::SsaBuilder& ssa,
                           PhiAllowance allowance);

}  // namespace spur::passes
