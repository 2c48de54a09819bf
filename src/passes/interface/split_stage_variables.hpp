#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Splits the arrays and matrices among inputs and outputs into scalars and vectors at the same
// locations. A per-vertex dimension stays. Fails on an index that is not constant.
bool split_stage_variables(ir::Module& module);

}  // namespace spur::passes
