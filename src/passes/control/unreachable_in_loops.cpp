#include "passes/control/unreachable_in_loops.hpp"

#include <algorithm>

#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/ssa_repair.hpp"

namespace spur::passes {

using namespace ir;

namespace {

bool ends_loop_path(Block block, const Cfg& cfg) {
  return cfg.loop(block) && block.last().is(Op::Unreachable) &&
         !cfg.is_in_continue_construct(block);
}

}  // namespace

bool replace_unreachable_in_loops(Function function) {
  if (!function.module().may_contain(Op::Unreachable)) return false;
  const Cfg& before = Cfg::of(function);
  if (std::ranges::none_of(before.order(),
                           [&](Block block) { return ends_loop_path(block, before); }))
    return false;
  // A new edge may lead to dead code, whose values need not dominate their uses.
  remove_unreachable_blocks(function);
  const Cfg& cfg = Cfg::of(function);
  for (const Block block : cfg.order()) {
    if (!ends_loop_path(block, cfg)) continue;
    const Block merge = cfg.loop(block).merge_block();
    block.terminator().rewrite(Op::Branch, {merge});
    add_undefined_inputs(merge, block);
  }
  repair_dominance(function);
  sort_blocks(function);
  return true;
}

}  // namespace spur::passes
