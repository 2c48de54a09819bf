#include "passes/control/empty_blocks.hpp"

#include "edit/blocks.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Debug information does not count, since it must not change the code.
bool is_empty(Block block) {
  for (const Inst inst : block.insts()) {
    if (!inst.has(Trait::DebugInfo)) return inst.is(Op::Branch);
  }
  return false;
}

bool is_exit_from(Block block, Block target, const Cfg& cfg) {
  const Block loop = cfg.loop(block);
  const Block breakable = cfg.breakable(block);
  if (breakable && target == breakable.merge_block()) return true;
  return loop && (target == loop.merge_block() || target == loop.continue_target());
}

// A conditional break or continue needs no construct of its own.
bool drop_selection_of_exit(Block header, Block exit, Block other, const Cfg& cfg) {
  if (!header.merge().is(Op::SelectionMerge) || other != header.merge_block() ||
      header.control() != 0 || !is_exit_from(header, exit, cfg))
    return false;
  header.merge().erase();
  return true;
}

bool bypass_arm(Block header, bool condition, const Cfg& cfg) {
  const Terminator branch = header.terminator();
  const Block arm = branch.arm(condition);
  const Block other = branch.arm(!condition);
  if (drop_selection_of_exit(header, arm, other, cfg)) return true;
  const Block target = arm.terminator().jump_target();
  if (!target || target == other || arm == other || arm.merge() || !is_empty(arm) ||
      cfg.header_merging_at(arm) || cfg.header_continuing_at(arm) ||
      sole_predecessor(arm) != header || Cfg::is_back_edge(arm, target))
    return false;

  const bool is_selection = header.merge().is(Op::SelectionMerge);
  if (is_selection && target != header.merge_block()) {
    if (!drop_selection_of_exit(header, target, other, cfg)) return false;
  } else if (!is_selection && header.module().features.is_structured()) {
    return false;
  }
  rename_predecessor(arm, header);
  branch.set_arm(condition, target);
  arm.erase();
  return true;
}

}  // namespace

bool bypass_empty_blocks(Function function) {
  // Under maximal reconvergence, the merge that would be dropped has a meaning.
  if (!function.entry().next() || function.module().features.reconverges_maximally) return false;
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block block : cfg.dominator_order()) {
    if (block.is_erased() || !block.terminator().is_conditional()) continue;
    changed |= bypass_arm(block, false, cfg);
    changed |= bypass_arm(block, true, cfg);
  }
  return changed;
}

}  // namespace spur::passes
