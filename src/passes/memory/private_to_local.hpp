#pragma once

#include "passes/pass.hpp"

namespace spur::passes {

// Moves Private variables into the function that uses them, if it runs once per invocation. Entry
// points that share a variable each get their own.
bool localize_private_variables(ir::Module& module, const PassSettings& settings);

}  // namespace spur::passes
