// The control flow of a plan, and which branches a variant may fold.
#include <algorithm>

#include "analysis/cfg.hpp"
#include "edit/cfg_editor.hpp"
#include "specialize/plan.hpp"

namespace spur::specializing {
namespace {

using ir::Cfg;

// A variant can repair structured constructs, and a graph with neither constructs nor a loop that
// has two ways in. It relies on a continue construct being dead or alive as a whole.
bool is_flexible(const Cfg& cfg) {
  const ir::Features& features = cfg.function().module().features;
  if (features.has_unmodelled_extension || ir::has_undeclared_fork(cfg)) return false;
  for (const ir::Block block : cfg.order()) {
    if (block.merge() && !features.is_structured()) return false;
    for (const ir::Block predecessor : cfg.predecessors(block)) {
      if (Cfg::is_back_edge(predecessor, block) && !cfg.dominates(block, predecessor)) return false;
    }
    const ir::Block target = block.continue_target();
    if (!target || !cfg.is_reachable(target)) continue;
    if (!cfg.has_back_edge(block) || (target == block && cfg.predecessors(block)[0] != block))
      return false;
  }
  return true;
}

bool is_decidable(ir::Block block, const Cfg& cfg) {
  const ir::Terminator branch = block.terminator();
  if (!branch.selector()) return false;
  if (!block.module().features.is_structured()) return true;
  if (cfg.is_in_continue_construct(block) || cfg.header_continuing_at(block) ||
      block.continue_target() == block)
    return false;
  if (branch.is_switch() || !block.merge().is(Op::SelectionMerge)) return true;
  // The arm that is not taken may have to get its edge back, when its phis are settled already.
  const auto is_shared = [&](ir::Block arm) {
    return cfg.is_inside(arm, block) && cfg.predecessors(arm).size() > 1;
  };
  return !is_shared(branch.if_true()) && !is_shared(branch.if_false());
}

class BlockPlanner {
 public:
  BlockPlanner(Plan& plan, const binary::View& view) : plan_(plan), view_(view) {}

  void number_blocks() {
    plan_.blocks.emplace_back().is_start = true;
    BlockId current = 0;
    for (NodeId id = 1; id < plan_.nodes.size(); ++id) {
      Node& node = plan_.nodes[id];
      if (node.op == Op::Label) {
        current = node.place = static_cast<BlockId>(plan_.blocks.size());
        plan_.blocks.push_back({.label = id});
        continue;
      }
      node.block = current;
      if (one_of(node.op, Op::SelectionMerge, Op::LoopMerge)) plan_.blocks[current].merge = id;
      if (is_terminator(node.op)) plan_.blocks[std::exchange(current, 0)].terminator = id;
    }
  }

  void describe(ir::Function function) {
    const Cfg& cfg = Cfg::of(function);
    const bool may_change = is_flexible(cfg);
    for (const ir::Block block : function.blocks()) {
      Block& planned = plan_.blocks[id_of(block)];
      planned.is_start = !may_change || block == function.entry();
      if (!may_change || !cfg.is_reachable(block)) continue;
      planned.is_decidable = is_decidable(block, cfg);
      planned.may_join = !cfg.has_back_edge(block) && !block.is_loop_header();
      planned.construct = id_of(cfg.construct(block));
      planned.merge_block = id_of(block.merge_block());
      planned.continue_target = id_of(block.continue_target());
      if (block.is_loop_header()) {
        plan_.blocks[planned.continue_target].continued_loop = id_of(block);
      } else if (block.merge()) {
        plan_.blocks[planned.merge_block].merged_selection = id_of(block);
      }
      add_edges(block, planned, cfg);
    }
  }

 private:
  BlockId id_of(ir::Block block) const {
    return block ? plan_.nodes[view_.ordinal_of(block.id())].place : 0;
  }

  void add_edges(ir::Block block, Block& planned, const Cfg& cfg) {
    std::vector<BlockId>& edges = plan_.edges;
    const auto end = [&] { return static_cast<uint32_t>(edges.size()); };
    planned.predecessors.first = end();
    for (const ir::Block predecessor : cfg.predecessors(block)) edges.push_back(id_of(predecessor));
    planned.predecessors.count = end() - planned.predecessors.first;

    const uint32_t first = end();
    block.terminator().for_each_successor([&](ir::Block next) { edges.push_back(id_of(next)); });
    std::sort(edges.begin() + first, edges.end());
    edges.erase(std::unique(edges.begin() + first, edges.end()), edges.end());
    planned.successors = {first, end() - first};
  }

  Plan& plan_;
  const binary::View& view_;
};

}  // namespace

void plan_blocks(Plan& plan, const binary::View& view, ir::Module& module) {
  BlockPlanner planner(plan, view);
  planner.number_blocks();
  for (const ir::Function function : module.functions()) {
    if (function.entry()) planner.describe(function);
  }
}

}  // namespace spur::specializing
