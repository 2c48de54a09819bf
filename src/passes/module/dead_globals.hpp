#pragma once

#include "passes/pass.hpp"

namespace spur::passes {

// Removes the functions that nothing visible from outside can reach.
bool remove_dead_functions(ir::Module& module);

// Removes the import of GLSL.std.450 if nothing uses it.
bool remove_dead_imports(ir::Module& module);

// Which kinds of global may go.
struct DeadGlobalsPolicy {
  bool types = true;
  bool constants = true;
  bool variables = true;
  // An unused variable is also taken off the entry points' lists.
  bool trims_interfaces = true;
  // The next stage may read an output that nothing writes.
  bool outputs = false;
};

// Removes unused types, constants and variables. Functions all count as used.
bool remove_dead_globals(ir::Module& module, const PassSettings& settings,
                         DeadGlobalsPolicy policy = {});

}  // namespace spur::passes
