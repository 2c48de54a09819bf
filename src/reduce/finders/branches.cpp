// Finders that take edges away from conditional branches and switches.
#include <algorithm>
#include <memory>
#include <set>

#include "edit/blocks.hpp"
#include "reduce/edges.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

using namespace ir;

enum class Side : uint8_t { True, False };

// The two sides of a branch exclude each other, so they are kept apart, in different chunks.
template <typename Visit>
void for_each_side(const Search& search, Visit&& visit) {
  for (const Side side : {Side::True, Side::False}) {
    for (const Function function : search.functions()) {
      for (const Block block : Cfg::of(function).dominator_order()) {
        const Terminator branch = block.terminator();
        if (!branch.is_conditional()) continue;
        const Block kept = side == Side::True ? branch.if_true() : branch.if_false();
        const Block dropped = side == Side::True ? branch.if_false() : branch.if_true();
        if (kept != dropped || side == Side::False) visit(block, kept, dropped);
      }
    }
  }
}

bool still_chooses(Block block) {
  return !block.is_erased() &&
         (block.terminator().is_conditional() ||
          (block.terminator().is_switch() && block.last().operand_count() > 2));
}

void offer_jump(Search& search, Block block, Block kept) {
  search.offer([block] { return still_chooses(block); },
               [&bench = search.bench, block, kept] {
                 bench.cfg_editor(block.function()).keep_only_edge(block, kept);
               });
}

template <typename Visit>
void for_each_switch(const Search& search, Visit&& visit) {
  for (const Function function : search.functions()) {
    const Cfg& cfg = Cfg::of(function);
    for (const Block block : cfg.dominator_order()) {
      if (block.terminator().is_switch()) visit(block, cfg);
    }
  }
}

// Without its label a case becomes part of the one that falls into it, and then only that one's
// last block may lead there.
bool can_lose_label(Block target, Block header, const Cfg& cfg) {
  if (!header.merge() || cfg.construct(target) != header) return true;
  return std::ranges::all_of(cfg.predecessors(target), [&](Block source) {
    return source == header || Cfg::is_back_edge(source, target) ||
           (cfg.construct(source) == header && source.terminator().is_jump());
  });
}

// Switches, each with the operand that ends one of its cases.
using Cases = std::set<std::pair<Handle, uint32_t>>;

void remove_cases(Terminator branch, const Cases& doomed) {
  OperandList operands = {branch.selector(), branch.default_target()};
  uint32_t kept = operands.size();
  for (uint32_t i = kept; i < branch.operand_count(); ++i) {
    operands.push_back(branch.raw_operand(i));
    if (!branch.is_id(i)) continue;
    if (!doomed.contains({branch.handle(), i})) kept = operands.size();
    operands.resize(kept);
  }
  branch.set_operands(operands);
  remove_stale_phi_inputs(branch.block());
}

// A switch is rewritten once, however many cases it loses.
void remove_cases_later(Workbench& bench, Function function, std::shared_ptr<const Cases> doomed) {
  bench.defer(function, [function, doomed = std::move(doomed)] {
    for (const Block block : function.blocks()) {
      if (block.terminator().is_switch()) remove_cases(block.terminator(), *doomed);
    }
    sweep(function);
  });
}

}  // namespace

void find_branches_to_jumps(Search& search) {
  for_each_switch(search, [&](Block block, const Cfg&) {
    if (still_chooses(block))
      block.terminator().for_each_successor([&](Block kept) { offer_jump(search, block, kept); });
  });
  for_each_side(search, [&](Block block, Block kept, Block) { offer_jump(search, block, kept); });
}

void find_branches_to_simple(Search& search) {
  const Features& features = search.bench.module().features;
  // There the two labels must differ.
  if (features.is_at_least(6) || features.reconverges_maximally) return;
  for_each_side(search, [&](Block block, Block kept, Block dropped) {
    if (kept == dropped || (dropped.is_loop_header() && Cfg::is_back_edge(block, dropped))) return;
    const Terminator branch = block.terminator();
    search.offer([branch] { return branch.if_true() != branch.if_false(); },
                 [&bench = search.bench, branch, kept, dropped] {
                   branch.set_operands({branch.selector(), kept, kept});
                   drop_stale_phi_inputs(branch.block(), dropped);
                   sweep_later(bench, kept.function());
                 });
  });
}

void find_switch_cases(Search& search) {
  const auto doomed = std::make_shared<Cases>();
  for_each_switch(search, [&](Block block, const Cfg& cfg) {
    const Terminator branch = block.terminator();
    for (uint32_t label = 2; label < branch.operand_count(); ++label) {
      if (!branch.is_id(label)) continue;
      const Block target(branch.operand(label));
      if (!can_lose_label(target, block, cfg)) continue;
      search.offer([&bench = search.bench, branch, label, doomed] {
        doomed->emplace(branch.handle(), label);
        remove_cases_later(bench, branch.block().function(), doomed);
      });
    }
  });
}

}  // namespace spur::reduction
