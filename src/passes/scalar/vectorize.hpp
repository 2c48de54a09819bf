#pragma once

#include "fold/folder.hpp"

namespace spur::passes {

// Where a vector is put together or stored from like operations on scalars, or products are summed,
// does the operations on vectors, if that takes fewer instructions. May leave dead code.
bool vectorize(ir::Function function, const fold::Folder& folder);

}  // namespace spur::passes
