#include "edit/cfg_editor.hpp"

#include <algorithm>

#include "analysis/loop.hpp"
#include "edit/blocks.hpp"
#include "ir/builder.hpp"

namespace spur::ir {

bool CfgEditor::keep_only_edge(Block block, Block taken) {
  const Terminator branch = block.terminator();
  const bool structured = block.module().features.is_structured();
  if (structured && (branch.is_default_only_switch() || must_keep_edges())) return false;

  if (branch.is_conditional()) {
    const Block dropped = taken == branch.if_true() ? branch.if_false() : branch.if_true();
    const bool drops_back_edge =
        dropped != taken && dropped.is_loop_header() && Cfg::is_back_edge(block, dropped);
    if (drops_back_edge && !leave_loop_after_one_trip(block, dropped)) return false;
  } else if (structured && !cases_fall_through_plainly(block, cfg_)) {
    return false;
  }

  remove_phi_inputs_from(block, taken);
  if (branch.is_switch() && structured) {
    // Nested breaks may still need the switch.
    branch.set_operands({branch.selector(), taken});
  } else {
    branch.rewrite(Op::Branch, {taken});
    if (block.merge().is(Op::SelectionMerge)) {
      if (structured) released_merges_.push_back(block.merge_block());
      block.merge().erase();
    }
  }
  changed_ = true;
  return true;
}

// The answer is of the graph before the edits, and so is found before the first.
bool CfgEditor::must_keep_edges() {
  if (!has_undeclared_fork_) has_undeclared_fork_ = has_undeclared_fork(cfg_);
  return *has_undeclared_fork_;
}

// A loop must keep a back edge, so an unreachable one replaces the real one. The continue construct
// becomes part of the body, which is only structured if no nested `continue` leads to it.
bool CfgEditor::leave_loop_after_one_trip(Block latch, Block header) {
  if (has_continue_statements(header, cfg_)) return false;
  const Block stub = header.function().add_block_after(latch);
  Builder::at_end(stub).jump(header);
  header.set_continue_target(stub);
  for (const Phi phi : header.phis()) phi.add_input(phi, stub);
  return true;
}

void CfgEditor::skip_construct(Block header) {
  const Block merge = header.merge_block();
  remove_phi_inputs_from(header);
  header.terminator().rewrite(Op::Branch, {merge});
  header.merge().erase();
  changed_ = true;
}

bool CfgEditor::commit() {
  const Function function = cfg_.function();
  changed_ |= remove_unreachable_blocks(function);
  if (!changed_) return false;
  // Fewer edges mean more dominators, and each must stand before what it dominates.
  sort_blocks(function);
  restore_exit_declarations();
  return true;
}

void CfgEditor::restore_exit_declarations() {
  const Cfg& cfg = Cfg::of(cfg_.function());
  for (const Block merge : released_merges_) {
    if (!merge.is_erased() && !cfg.header_merging_at(merge)) declare_first_exit(merge, cfg);
  }
}

bool has_undeclared_fork(const Cfg& cfg) {
  if (!cfg.function().module().features.is_structured()) return false;
  return std::ranges::any_of(cfg.dominator_order(), [&](Block block) {
    const Terminator branch = block.terminator();
    const auto is_declared = [&](Block target) {
      return cfg.header_merging_at(target) || cfg.header_continuing_at(target) ||
             Cfg::is_back_edge(block, target) ||
             cfg.immediate_dominator(target).terminator().is_switch();
    };
    return branch.is_conditional() && !block.merge().is(Op::SelectionMerge) &&
           branch.if_true() != branch.if_false() && !is_declared(branch.if_true()) &&
           !is_declared(branch.if_false());
  });
}

bool has_no_fall_through(Block header, const Cfg& cfg) {
  bool has_none = true;
  header.terminator().for_each_successor([&](Block target) {
    has_none &= target == header.merge_block() ||
                (cfg.construct(target) == header && cfg.predecessors(target).size() == 1);
  });
  return has_none;
}

bool cases_fall_through_plainly(Block header, const Cfg& cfg) {
  bool plainly = true;
  Block previous;
  header.terminator().for_each_successor([&](Block target) {
    if (target == header.merge_block() || target == previous) return;
    previous = target;
    for (const Block source : cfg.predecessors(target)) {
      const bool is_top_level = cfg.construct(source) == header && source.terminator().is_jump();
      plainly &= source == header || is_top_level || cfg.construct(target) != header;
    }
  });
  return plainly;
}

void declare_first_exit(Block merge, const Cfg& cfg) {
  Block first;
  for (const Block source : cfg.predecessors(merge)) {
    if (source.terminator().is_conditional() && !source.merge() &&
        !Cfg::is_back_edge(source, merge))
      first = source;
  }
  if (first) first.set_merge(Op::SelectionMerge, {merge, literal(SelectionControlMask::None)});
}

}  // namespace spur::ir
