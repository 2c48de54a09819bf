#include "passes/control/unreachable_in_loops.hpp"

#include "edit/blocks.hpp"
#include "edit/ssa_repair.hpp"

namespace spur::passes {

using namespace ir;

bool replace_unreachable_in_loops(Function function) {
  if (!function.module().may_contain(Op::Unreachable)) return false;
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block block : cfg.order()) {
    const Block loop = cfg.loop(block);
    if (!loop || !block.last().is(Op::Unreachable) || cfg.is_in_continue_construct(block)) continue;
    block.terminator().rewrite(Op::Branch, {loop.merge_block()});
    add_undefined_inputs(loop.merge_block(), block);
    changed = true;
  }
  if (!changed) return false;
  repair_dominance(function);
  sort_blocks(function);
  return true;
}

}  // namespace spur::passes
