#include <algorithm>

#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"

namespace spur::ir {
namespace {

bool breaks_only_at_top_level(Block header, const Cfg& cfg) {
  return std::ranges::all_of(cfg.predecessors(header.merge_block()), [&](Block source) {
    return source == header || Cfg::is_back_edge(source, header.merge_block()) ||
           (cfg.construct(source) == header && !source.merge());
  });
}

// In a switch, a break from a nested switch would leave the wrong one.
bool breaks_from_nested_switch(Block header, const Cfg& cfg) {
  return std::ranges::any_of(cfg.predecessors(header.merge_block()), [&](Block source) {
    return source != header && !Cfg::is_back_edge(source, header.merge_block()) &&
           (cfg.breakable(source) != header || source.terminator().is_switch());
  });
}

void remove_declaration(Block header, const Cfg& cfg) {
  const Block merge = header.merge_block();
  header.merge().erase();
  declare_first_exit(merge, cfg);
}

// Finds the `if` that every break of the switch is in or comes after, as in an early return. It can
// take over the switch's merge block, if what follows it can become part of one arm.
Block selection_with_all_breaks(Block header, const Cfg& cfg) {
  Block selection;
  uint32_t first_break = Cfg::kNone;
  for (const Block source : cfg.predecessors(header.merge_block())) {
    if (source.merge() || Cfg::is_back_edge(source, header.merge_block())) return {};
    first_break = Cfg::index(source);
    const Block around = cfg.construct(source);
    if (around == header) continue;
    if (!around || (selection && around != selection)) return {};
    selection = around;
  }
  if (!selection || cfg.construct(selection) != header || first_break < Cfg::index(selection) ||
      !selection.merge().is(Op::SelectionMerge) || !selection.terminator().is_conditional() ||
      selection.merge_block().is_loop_header())
    return {};
  const std::span<const Block> joining = cfg.predecessors(selection.merge_block());
  const bool continues_one_arm =
      joining.empty() ||
      (joining.size() == 1 && (joining[0] == selection || joining[0].terminator().is_jump()));
  return continues_one_arm ? selection : Block();
}

// Where an endless loop cuts off the back edge of a continue construct, the unreachable blocks keep
// their branches, and so need every declaration.
bool is_among_stranded_blocks(Block block, const Cfg& cfg) {
  while (cfg.is_in_continue_construct(block) && (block = cfg.loop(block))) {
    // The graph is from before the edits, which may have made the loop a switch, or nothing.
    if (block.is_loop_header() && !cfg.has_back_edge(block) &&
        cfg.is_reachable(block.continue_target()))
      return true;
  }
  return false;
}

bool dissolve_switch(Block header, const Cfg& cfg) {
  if (!breaks_only_at_top_level(header, cfg)) {
    const Block selection = header.module().features.reconverges_maximally
                                ? Block()
                                : selection_with_all_breaks(header, cfg);
    if (!selection) return false;
    selection.set_merge_block(header.merge_block());
    header.terminator().rewrite(Op::Branch, {header.terminator().default_target()});
    header.merge().erase();
    return true;
  }
  header.terminator().rewrite(Op::Branch, {header.terminator().default_target()});
  remove_declaration(header, cfg);
  return true;
}

bool dissolve_loop(Block header, const Cfg& cfg) {
  const Terminator branch = header.terminator();
  const Block merge = header.merge_block();
  if (branch.is_conditional() && branch.if_true() != merge && branch.if_false() != merge)
    return false;
  if (breaks_only_at_top_level(header, cfg)) {
    remove_declaration(header, cfg);
    return true;
  }
  // Invocations that take the same case of a switch need not stay together.
  if (breaks_from_nested_switch(header, cfg) || header.module().features.reconverges_maximally)
    return false;
  header.merge().erase();
  open_breakable_region(header, split_block_before(branch), merge);
  return true;
}

}  // namespace

bool dissolve_trivial_constructs(Function function) {
  if (!function.module().features.is_structured()) return false;
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block header : cfg.dominator_order()) {
    if (!header.merge() || is_among_stranded_blocks(header, cfg)) continue;
    if (header.is_loop_header()) {
      if (!cfg.is_reachable(header.continue_target())) changed |= dissolve_loop(header, cfg);
    } else if (header.terminator().is_default_only_switch()) {
      changed |= dissolve_switch(header, cfg);
    }
  }
  if (changed) remove_unreachable_blocks(function);
  return changed;
}

}  // namespace spur::ir
