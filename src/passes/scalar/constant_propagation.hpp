#pragma once

#include "fold/folder.hpp"

namespace spur::passes {

// Sparse conditional constant propagation. It assumes the best about loops, so it finds constants
// that simplify() cannot. Branches are left with constant conditions, for another pass to fold.
bool propagate_constants(ir::Function function, const fold::Folder& folder);

// Whether a loop carries a value that starts as a constant and may come round unchanged. Elsewhere
// propagate_constants() finds nothing that simplify() does not.
bool may_have_loop_constant(ir::Function function);

}  // namespace spur::passes
