#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Makes reads of the built-ins that can change during an invocation volatile, as Vulkan demands:
// with a memory operand under the Vulkan memory model, and otherwise with a decoration.
bool spread_volatile_semantics(ir::Module& module);

}  // namespace spur::passes
