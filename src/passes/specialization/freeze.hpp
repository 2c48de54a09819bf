#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Turns a scalar specialization constant, or all of them, into plain ones with their defaults.
void freeze(ir::Inst constant);
bool freeze_spec_constants(ir::Module& module);

// Turns operations on, and composites of, plain constants into plain constants.
bool fold_spec_constants(ir::Module& module, bool strict_float);

}  // namespace spur::passes
