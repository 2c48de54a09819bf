#pragma once

#include "ir/ops.hpp"

namespace spur::passes {

// If `last` and the stores shortly before it write each lane of one vector, makes one store of
// them. Returns the vector that it stores, or null.
ir::Inst merge_lane_stores(ir::Store last);

}  // namespace spur::passes
