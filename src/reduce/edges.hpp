// Edits of edges that several finders share.
#pragma once

#include "reduce/workbench.hpp"

namespace spur::reduction {

bool leads_to(ir::Block source, ir::Block target);

// Call it when `source` may have stopped leading to `target`.
void drop_stale_phi_inputs(ir::Block source, ir::Block target);

// Removes the blocks that lost their last edge, and puts the others in a legal order.
void sweep(ir::Function function);

inline void sweep_later(Workbench& bench, ir::Function function) {
  bench.defer(function, [function] { sweep(function); });
}

}  // namespace spur::reduction
