// Which blocks each branch decides on, by the tree of post-dominators.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

// A snapshot of the reachable blocks, valid as long as `cfg` is. A loop that cannot end counts as
// leaving the function from its last block.
class ControlDependence {
 public:
  explicit ControlDependence(const Cfg& cfg);

  // The blocks that are certain to run after one of the block's successors, but not after all.
  // N branches may each have N of them, so long runs of them go to `visit_run`, named by their
  // first block, and branches share those. The visitors must not ask about another branch.
  template <typename Visit, typename VisitRun>
  void for_each_dependent(Block block, Visit&& visit, VisitRun&& visit_run) const {
    const uint32_t join = tree_.parent(rank_of(block));
    ++walk_;
    block.terminator().for_each_successor([&](Block next) {
      for (uint32_t at = rank_of(next); at != 0 && at != join && is_new_to_walk(at);)
        at = step(at, join, visit, visit_run);
    });
  }

  // The blocks and the shorter runs that a run is made of.
  template <typename Visit, typename VisitRun>
  void for_each_in_run(Block first, Visit&& visit, VisitRun&& visit_run) const {
    visit(first);
    const uint32_t end = runs_[rank_of(first)].end;
    for (uint32_t at = tree_.parent(rank_of(first)); at != end;)
      at = step(at, end, visit, visit_run);
  }

 private:
  struct ReversedGraph;
  // From a block up the tree, to before `end`. Their lengths are skew binary, so any way up is
  // made of logarithmically many.
  struct Run {
    uint32_t depth = 0;
    uint32_t end = 0;
  };

  uint32_t distance(uint32_t from, uint32_t to) const {
    return runs_[from].depth - runs_[to].depth;
  }

  // Visits what begins at `at` and stops short of `limit`, and gives the rank after it.
  template <typename Visit, typename VisitRun>
  uint32_t step(uint32_t at, uint32_t limit, Visit& visit, VisitRun& visit_run) const {
    constexpr uint32_t kShortestRun = 7;
    const uint32_t length = distance(at, runs_[at].end);
    if (length >= kShortestRun && length <= distance(at, limit)) {
      visit_run(blocks_[at]);
      return runs_[at].end;
    }
    visit(blocks_[at]);
    return tree_.parent(at);
  }

  void find_runs();
  void search_from(Block exit, const Cfg& cfg);
  bool is_new_to_walk(uint32_t rank) const { return std::exchange(walks_[rank], walk_) != walk_; }
  uint32_t rank_of(Block block) const { return ranks_[Cfg::index(block)]; }

  // A block's rank is its place in a reverse postorder of the reversed graph. The first is the
  // function's end.
  Vec<uint32_t> ranks_;
  Vec<Block> blocks_;
  // The ways from the cases of a switch may join early, and what they share is walked once.
  mutable Vec<uint32_t> walks_;
  mutable uint32_t walk_ = 0;
  Vec<bool> is_exit_;
  DominatorTree tree_;
  Vec<Run> runs_;
};

}  // namespace spur::ir
