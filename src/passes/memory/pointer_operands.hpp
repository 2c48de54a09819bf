// Interpolation and OpImageTexelPointer need a pointer to the input or the image itself, but HLSL
// front ends hand them a local copy. Promotion can see through that copy only as a value.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Gives those instructions the value of the local copy in place of its pointer. The module is
// invalid until fix_interpolants() and fix_texel_pointers() have run.
bool load_pointer_operands(ir::Module& module);

// Gives each OpImageTexelPointer that names an image the pointer that it was loaded from.
bool fix_texel_pointers(ir::Module& module);

}  // namespace spur::passes
