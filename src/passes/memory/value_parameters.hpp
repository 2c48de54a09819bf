#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Front ends pass every argument through a local variable. Where the callee only reads it, or
// the caller never does, this passes the value instead, so that both sides can be promoted.
bool pass_parameters_by_value(ir::Module& module);
bool pass_own_parameters_by_value(ir::Function function);

}  // namespace spur::passes
