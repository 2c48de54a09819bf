// Post-dominators, and which blocks each branch decides on.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

// A snapshot of the reachable blocks, valid as long as `cfg` is. A loop that cannot end counts as
// leaving the function from its last block.
class ControlDependence {
 public:
  explicit ControlDependence(const Cfg& cfg);

  // Null if only the end of the function follows on every path.
  Block immediate_post_dominator(Block block) const {
    return blocks_[tree_.parent(rank_of(block))];
  }

  // The blocks that are certain to run after one of the block's successors, but not after all.
  // `visit` must not ask for more.
  template <typename Visit>
  void for_each_dependent(Block block, Visit&& visit) const {
    const Block join = immediate_post_dominator(block);
    ++walk_;
    block.terminator().for_each_successor([&](Block at) {
      for (; at && at != join && is_new_to_walk(ranks_[Cfg::index(at)]);
           at = immediate_post_dominator(at))
        visit(at);
    });
  }

 private:
  struct ReversedGraph;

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
};

}  // namespace spur::ir
