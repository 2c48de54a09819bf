#pragma once

#include "ir/module.hpp"

namespace spur::passes {

struct Retyping {
  bool changed = false;
  // Some pointer is loaded or chosen, so its variable may show only after other passes.
  bool unsettled = false;
};

// Gives each pointer the storage class and the pointee type that it really has, going by the
// variable it comes from. HLSL front ends get both wrong until calls are inlined.
Retyping fix_pointer_types(ir::Module& module);

}  // namespace spur::passes
