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

bool dissolve_switch(Block header, const Cfg& cfg) {
  if (!breaks_only_at_top_level(header, cfg)) return false;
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
    if (header.is_loop_header()) {
      if (!cfg.is_reachable(header.continue_target())) changed |= dissolve_loop(header, cfg);
    } else if (header.merge() && header.terminator().is_default_only_switch()) {
      changed |= dissolve_switch(header, cfg);
    }
  }
  if (changed) remove_unreachable_blocks(function);
  return changed;
}

}  // namespace spur::ir
