#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Front ends pass every argument through a local variable. Where the callee only reads it, this
// passes the value instead, so that both sides can be promoted.
bool pass_parameters_by_value(ir::Module& module);

}  // namespace spur::passes
