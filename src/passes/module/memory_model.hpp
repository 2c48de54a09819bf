#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Moves a Logical GLSL450 module to the Vulkan memory model: Coherent and Volatile become operands
// of each access. Fails before SPIR-V 1.3, which does not have that model.
bool upgrade_memory_model(ir::Module& module);

}  // namespace spur::passes
