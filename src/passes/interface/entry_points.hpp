// Passes that decide something for each entry point.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Makes each entry point list exactly the variables that it uses and must list.
bool recompute_interfaces(ir::Module& module);

// The same, but an output that no entry point uses stays listed, since the next stage may read it.
bool prune_interfaces(ir::Module& module);

// Adds or removes the execution mode MaximallyReconvergesKHR everywhere.
bool set_maximal_reconvergence(ir::Module& module, bool is_wanted);

// Makes reads of the built-ins that can change during an invocation volatile, as Vulkan demands:
// with a memory operand under the Vulkan memory model, and otherwise with a decoration.
bool spread_volatile_semantics(ir::Module& module);

// If all entry points are of one stage, removes the derivatives, implicit-LOD image operations and
// barriers that the stage lacks. Their results become the pattern 0xDEADBEEF.
bool replace_invalid_opcodes(ir::Module& module);

}  // namespace spur::passes
