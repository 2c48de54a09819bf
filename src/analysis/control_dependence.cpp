#include "analysis/control_dependence.hpp"

#include <algorithm>

namespace spur::ir {
namespace {

constexpr uint32_t kUnseen = Cfg::kNone;

bool leaves_function(Block block) {
  return !block.terminator().is(Op::Branch, Op::BranchConditional, Op::Switch);
}

}  // namespace

struct ControlDependence::ReversedGraph {
  uint32_t size() const { return graph.blocks_.size(); }
  template <typename Visit>
  void for_each_predecessor(uint32_t rank, Visit&& visit) const {
    const Block block = graph.blocks_[rank];
    if (!block) return;
    if (graph.is_exit_[Cfg::index(block)]) visit(0);
    block.terminator().for_each_successor([&](Block next) { visit(graph.rank_of(next)); });
  }

  const ControlDependence& graph;
};

ControlDependence::ControlDependence(const Cfg& cfg)
    : ranks_(cfg.size(), kUnseen), is_exit_(cfg.size(), false) {
  for (const Block block : cfg.dominator_order()) {
    if (leaves_function(block)) search_from(block, cfg);
  }
  for (uint32_t index = cfg.size(); index-- > 0;) {
    const Block block = cfg.order()[index];
    if (ranks_[index] == kUnseen && cfg.is_reachable(block)) search_from(block, cfg);
  }
  blocks_.push_back({});
  std::ranges::reverse(blocks_);
  for (uint32_t rank = 1; rank < blocks_.size(); ++rank) ranks_[Cfg::index(blocks_[rank])] = rank;
  walks_.resize(blocks_.size());
  tree_.build(ReversedGraph{*this});
  find_runs();
}

void ControlDependence::find_runs() {
  runs_.resize(blocks_.size());
  for (uint32_t rank = 1; rank < blocks_.size(); ++rank) {
    const uint32_t parent = tree_.parent(rank);
    const uint32_t middle = runs_[parent].end;
    const bool joins_two = distance(parent, middle) == distance(middle, runs_[middle].end);
    runs_[rank] = {runs_[parent].depth + 1, joins_two ? runs_[middle].end : parent};
  }
}

// Appends to blocks_ in postorder.
void ControlDependence::search_from(Block exit, const Cfg& cfg) {
  struct Step {
    Block block;
    bool is_finished;
  };
  is_exit_[Cfg::index(exit)] = true;
  Vec<Step> stack = {{exit, false}};
  while (!stack.empty()) {
    const Step step = stack.pop();
    if (step.is_finished) {
      blocks_.push_back(step.block);
    } else if (uint32_t& rank = ranks_[Cfg::index(step.block)]; rank == kUnseen) {
      rank = 0;
      stack.push_back({step.block, true});
      for (const Block source : cfg.predecessors(step.block)) stack.push_back({source, false});
    }
  }
}

}  // namespace spur::ir
