// Finders that remove or weaken the constructs of structured control flow.
#include <algorithm>

#include "analysis/loop.hpp"
#include "edit/blocks.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/builder.hpp"
#include "reduce/edges.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

using namespace ir;

// Finds the headers whose constructs hand on a value for which there is no constant.
void find_pinned_headers(const Cfg& cfg, const Fillers& fillers, InstSet& pinned) {
  for (const Block block : cfg.dominator_order()) {
    uint32_t last_use = 0;
    for (const Inst inst : block.insts()) {
      if (fillers.can_remove(inst)) continue;
      if (inst.is(Op::Phi)) pinned.insert(cfg.header_merging_at(block));
      for (const Use use : inst.uses()) {
        if (!use.user().is_global() && cfg.is_reachable(use.user().block()))
          last_use = std::max(last_use, Cfg::index(use.user().block()));
      }
    }
    for (Block header = cfg.construct(block);
         header && last_use >= Cfg::index(header.merge_block()); header = cfg.construct(header))
      pinned.insert(header);
  }
}

// Every path through the construct may have returned, and a jump to OpUnreachable is undefined.
void return_instead_of_unreachable(Block block, const Fillers& fillers) {
  const Type result = block.function().return_type();
  if (!block.last().is(Op::Unreachable)) return;
  if (result.is_void()) block.last().rewrite(Op::Return, {});
  if (fillers.has_zero(result)) block.last().rewrite(Op::ReturnValue, {fillers.zero(result)});
}

void skip_construct(Workbench& bench, Block header) {
  CfgEditor& editor = bench.cfg_editor(header.function());
  for (const Phi phi : header.merge_block().phis()) bench.fillers().remove(phi);
  return_instead_of_unreachable(header.merge_block(), bench.fillers());
  editor.skip_construct(header);
}

void redirect(Block source, Block old_target, Block new_target) {
  const Terminator branch = source.terminator();
  if (!leads_to(source, new_target)) add_undefined_inputs(new_target, source);
  for (uint32_t i = 0; i < branch.operand_count(); ++i) {
    if (branch.raw_operand(i) == Operand(old_target)) branch.set_operand(i, new_target);
  }
  drop_stale_phi_inputs(source, old_target);
  if (!branch.is_conditional() || branch.if_true() != branch.if_false()) return;
  branch.rewrite(Op::Branch, {new_target});
  if (source.merge().is(Op::SelectionMerge)) source.merge().erase();
}

void break_instead_of_continuing(Block header) {
  const Block target = header.continue_target();
  Vec<Block> sources;
  for (const Use use : target.uses()) {
    // The continue target may itself head a loop, whose back edge stays.
    if (use.user().as<Terminator>() && !Cfg::is_back_edge(use.user().block(), target))
      sources.push_back(use.user().block());
  }
  for (const Block source : sources) redirect(source, target, header.merge_block());
}

// The continue construct becomes part of the body. A loop needs a back edge until it is dissolved.
void break_instead_of_repeating(Block header, Block latch) {
  redirect(latch, header, header.merge_block());
  const Block stub = header.function().add_block_after(latch);
  Builder::at_end(stub).jump(header);
  header.set_continue_target(stub);
  for (const Phi phi : header.phis()) phi.add_input(phi, stub);
}

void dissolve_broken_loops(Function function) {
  sweep(function);
  repair_dominance(function);
  dissolve_trivial_constructs(function);
}

bool is_exit_from(Block block, Block target, const Cfg& cfg) {
  const Block loop = cfg.loop(block);
  const Block breakable = cfg.breakable(block);
  return (loop && one_of(target, loop.merge_block(), loop.continue_target())) ||
         (breakable && target == breakable.merge_block());
}

// It has at most one way on that is not a break or a continue, and nothing leaves it early.
bool needs_no_declaration(Block header, const Cfg& cfg) {
  const Terminator branch = header.terminator();
  if (!header.merge().is(Op::SelectionMerge)) return false;
  if (!header.module().features.is_structured()) return true;
  if (!branch.is_conditional()) return false;
  const bool diverges = branch.if_true() != branch.if_false() &&
                        !is_exit_from(header, branch.if_true(), cfg) &&
                        !is_exit_from(header, branch.if_false(), cfg);
  const Block merge = header.merge_block();
  return !diverges && std::ranges::all_of(cfg.predecessors(merge), [&](Block source) {
    return source == header || Cfg::is_back_edge(source, merge) ||
           (cfg.construct(source) == header && source.terminator().is_jump());
  });
}

bool is_trivial_construct(Block header, const Cfg& cfg) {
  return header.is_loop_header() ? !cfg.is_reachable(header.continue_target())
                                 : header.terminator().is_default_only_switch();
}

}  // namespace

void find_constructs_to_blocks(Search& search) {
  Workbench& bench = search.bench;
  if (!bench.module().features.is_structured()) return;
  InstSet pinned(bench.module());
  for (const Function function : search.functions()) {
    const Cfg& cfg = Cfg::of(function);
    find_pinned_headers(cfg, bench.fillers(), pinned);
    for (const Block header : cfg.order()) {
      if (!header.merge() || !cfg.is_reachable(header) || pinned.contains(header)) continue;
      search.offer([header] { return !header.is_erased() && header.merge(); },
                   [&bench, header] { skip_construct(bench, header); });
    }
  }
}

void find_loops_to_selections(Search& search) {
  Workbench& bench = search.bench;
  if (!bench.module().features.is_structured()) return;
  for (const Function function : search.functions()) {
    const Cfg& cfg = Cfg::of(function);
    for (const Block header : cfg.dominator_order()) {
      if (!header.is_loop_header() || !cfg.has_back_edge(header)) continue;
      const Block latch = cfg.predecessors(header).front();
      const bool has_continues = has_continue_statements(header, cfg);
      search.offer([=] { return leads_to(latch, header); },
                   [=, &bench] {
                     if (has_continues) {
                       break_instead_of_continuing(header);
                     } else {
                       break_instead_of_repeating(header, latch);
                     }
                     return_instead_of_unreachable(header.merge_block(), bench.fillers());
                     bench.defer(function, [function] { dissolve_broken_loops(function); });
                   });
    }
  }
}

void find_needless_selections(Search& search) {
  for (const Function function : search.functions()) {
    const Cfg& cfg = Cfg::of(function);
    const std::span<const Block> blocks = cfg.dominator_order();
    // Listed first and so applied last, because it changes what the others were judged by.
    if (std::ranges::any_of(blocks, [&](Block block) { return is_trivial_construct(block, cfg); }))
      search.offer([function] { dissolve_trivial_constructs(function); });
    for (const Block header : blocks) {
      if (!needs_no_declaration(header, cfg)) continue;
      search.offer([header] { return header.merge().is(Op::SelectionMerge); },
                   [&bench = search.bench, header] {
                     header.merge().erase();
                     sweep_later(bench, header.function());
                   });
    }
  }
}

}  // namespace spur::reduction
