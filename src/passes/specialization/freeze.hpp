#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Turns scalar specialization constants into plain constants with their default values.
bool freeze_spec_constants(ir::Module& module);

// Turns operations on, and composites of, plain constants into plain constants.
bool fold_spec_constants(ir::Module& module, bool strict_float);

}  // namespace spur::passes
