#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Gives each pointer the storage class and the pointee type that it really has, going by the
// variable it comes from. HLSL front ends get both wrong until calls are inlined.
bool fix_pointer_types(ir::Module& module);

}  // namespace spur::passes
