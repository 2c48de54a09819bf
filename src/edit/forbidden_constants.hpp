#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// Some operands may compute a value that they may not name as a constant or as OpUndef, as on a
// path that never runs. Any pass that propagates those can make one of it. This spells them another
// way.
void respell_forbidden_constants(Module& module);

}  // namespace spur::ir
