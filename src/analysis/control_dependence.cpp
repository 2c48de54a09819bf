#include "analysis/control_dependence.hpp"

namespace spur::ir {
namespace {

constexpr uint32_t kNone = Cfg::kNone;
constexpr uint32_t kEntered = kNone - 1;

bool leaves_function(Block block) {
  return !block.terminator().is(Op::Branch, Op::BranchConditional, Op::Switch);
}

}  // namespace

ControlDependence::ControlDependence(const Cfg& cfg) : ranks_(cfg.size(), kNone) {
  for (const Block block : cfg.dominator_order()) {
    if (leaves_function(block)) rank_from(block, cfg);
  }
  for (uint32_t index = cfg.size(); index-- > 0;) {
    const Block block = cfg.order()[index];
    if (ranks_[index] == kNone && cfg.is_reachable(block)) rank_from(block, cfg);
  }
  blocks_.push_back({});
  find_post_dominators();
}

void ControlDependence::rank_from(Block exit, const Cfg& cfg) {
  struct Step {
    Block block;
    bool is_finished;
  };
  Vec<Step> stack = {{exit, false}};
  while (!stack.empty()) {
    const Step step = stack.pop();
    uint32_t& rank = ranks_[Cfg::index(step.block)];
    if (step.is_finished) {
      rank = blocks_.size();
      blocks_.push_back(step.block);
    } else if (rank == kNone) {
      rank = kEntered;
      stack.push_back({step.block, true});
      for (const Block source : cfg.predecessors(step.block)) stack.push_back({source, false});
    }
  }
  exits_.push_back(ranks_[Cfg::index(exit)]);
}

// A block that this walk has passed lies beneath `a`, the answer for the earlier successors.
uint32_t ControlDependence::common_post_dominator(uint32_t a, uint32_t b) const {
  while (a != b) {
    uint32_t& lower = a < b ? a : b;
    if (!is_new_to_walk(lower)) return std::max(a, b);
    lower = parents_[lower];
  }
  return a;
}

// Cooper, Harvey and Kennedy's iteration, on the reversed graph.
void ControlDependence::find_post_dominators() {
  const uint32_t end = blocks_.size() - 1;
  parents_.assign(blocks_.size(), kNone);
  walks_.resize(blocks_.size());
  parents_[end] = end;
  for (const uint32_t exit : exits_) parents_[exit] = end;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t rank = end; rank-- > 0;) {
      uint32_t parent = parents_[rank];
      ++walk_;
      blocks_[rank].terminator().for_each_successor([&](Block successor) {
        const uint32_t other = ranks_[Cfg::index(successor)];
        if (parents_[other] == kNone) return;
        parent = parent == kNone ? other : common_post_dominator(parent, other);
      });
      changed |= parent != parents_[rank];
      parents_[rank] = parent;
    }
  }
}

}  // namespace spur::ir
