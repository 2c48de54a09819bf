// Decides whether a rule that matches may be used, and builds its replacement.
#pragma once

#include "fold/rules/pattern.hpp"

namespace spur::fold::rules {

// Both answer as Folder::fold() does.
ir::Inst apply(const Rule& rule, ir::Inst inst, const FloatPolicy& policy);
ir::Inst apply_any(ir::Inst inst, const FloatPolicy& policy);

}  // namespace spur::fold::rules
