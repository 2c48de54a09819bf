// The capabilities that no single instruction calls for, but only what is done with values.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Whether the numbers of this 8- or 16-bit type are only loaded, stored and converted to and from
// 32 bits, in memory for which the module declares a storage capability.
bool is_only_stored(ir::Type narrow);

// Whether a logical pointer may be chosen, offset, compared, kept in memory, or passed where only
// variable pointers can go.
bool uses_variable_pointers(ir::Module& module);

// Whether the flags of some ray may skip triangles or boxes.
bool may_skip_primitives(ir::Module& module);

}  // namespace spur::passes
