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
    return blocks_[parents_[ranks_[Cfg::index(block)]]];
  }

  // The blocks that are certain to run after one of the block's successors, but not after all.
  // One may come more than once.
  template <typename Visit>
  void for_each_dependent(Block block, Visit&& visit) const {
    const Block join = immediate_post_dominator(block);
    block.terminator().for_each_successor([&](Block at) {
      for (; at && at != join; at = immediate_post_dominator(at)) visit(at);
    });
  }

 private:
  void rank_from(Block exit, const Cfg& cfg);
  void find_post_dominators();
  uint32_t common_post_dominator(uint32_t a, uint32_t b) const;

  // A block's rank is its place in a postorder of the reversed graph. The last is the function's
  // end.
  Vec<uint32_t> ranks_;
  Vec<Block> blocks_;
  Vec<uint32_t> parents_;
  Vec<uint32_t> exits_;
};

}  // namespace spur::ir
