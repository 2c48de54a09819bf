// Whether definitions come before their uses. Passes follow operands without watching for cycles,
// so their ending depends on this.
#pragma once

#include "ir/module.hpp"

namespace spur::ir {

struct SsaFault {
  Inst inst;
  std::string_view description;
};

// After an edit. `function` must have a body.
std::optional<SsaFault> find_ssa_fault(Function function);

// For a module that has just been loaded. Front ends are careless with the places of debug
// instructions, so those are ignored.
bool is_in_ssa_form(Module& module);

}  // namespace spur::ir
