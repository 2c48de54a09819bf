#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Passes a local variable in place of each access chain that is an argument, copying in and out.
bool fix_call_arguments(ir::Module& module);

}  // namespace spur::passes
