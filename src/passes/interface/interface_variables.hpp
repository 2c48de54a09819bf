#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Makes each entry point list exactly the variables that it uses and must list.
bool recompute_interfaces(ir::Module& module);

// The same, but an output that no entry point uses stays listed, since the next stage may read it.
bool prune_interfaces(ir::Module& module);

}  // namespace spur::passes
