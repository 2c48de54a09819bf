#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// Some operands may compute a value that they may not name as a constant, as on a path that never
// runs. Any pass that propagates constants can make one of it. This spells those another way.
void respell_forbidden_constants(Module& module);

}  // namespace spur::ir
