#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Clamps the indexes of access chains and the coordinates of texel pointers to their bounds.
// Indexes count as signed. Fails where bounds cannot be known: in kernels, and with physical
// addressing, variable pointers, untyped pointers or runtime descriptor arrays.
bool clamp_accesses(ir::Module& module);

}  // namespace spur::passes
