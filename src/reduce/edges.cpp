#include "reduce/edges.hpp"

#include "edit/blocks.hpp"

namespace spur::reduction {

using namespace ir;

bool leads_to(Block source, Block target) {
  bool found = false;
  source.terminator().for_each_successor([&](Block successor) { found |= successor == target; });
  return found;
}

void drop_stale_phi_inputs(Block source, Block target) {
  if (!leads_to(source, target)) remove_phi_inputs_along(source, target);
}

void sweep(Function function) {
  remove_unreachable_blocks(function);
  sort_blocks(function);
}

}  // namespace spur::reduction
