// A function's control flow: block order, dominators and the construct tree.
//
// There are two graphs. Order and constructs also count merge and continue declarations as edges;
// reachability, predecessors and dominance count only branches.
#pragma once

#include "ir/module.hpp"
#include "ir/ops.hpp"
#include "semantics/dominance.hpp"

namespace spur::ir {

// A snapshot: it does not follow edits, and blocks made since are in none of its answers. It lasts
// until the next call of of() that finds its function's branches changed.
class Cfg final : public Attachment {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  // `function` must have a body. Free if nothing changed since the last call.
  static const Cfg& of(Function function) {
    const auto& cfgs = function.module().caches.cfgs;
    const Body& body = function.body();
    const auto* const cfg = body.cache - 1 < cfgs.size()
                                ? static_cast<const Cfg*>(cfgs[body.cache - 1].get())
                                : nullptr;
    return cfg && cfg->version_ == body.cfg_version ? *cfg : rebuilt(function);
  }
  // Ends the function's snapshot, so that its memory can serve the next function.
  static void discard(Function function);

  Function function() const { return function_; }
  // Structured order: a block follows its dominators, and each construct is contiguous and stands
  // between its header and its merge block. Includes merge blocks and continue targets that only a
  // declaration reaches.
  std::span<const Block> order() const { return order_; }
  uint32_t size() const { return order_.size(); }
  // The place in order(), or kNone.
  static uint32_t index(Block block) { return block.body().index; }
  // The reachable blocks, each dominator subtree contiguous. Every branch that is not a back edge
  // leads forward in it, if the graph is reducible.
  std::span<const Block> dominator_order() const { return dominator_order_; }

  bool is_reachable(Block block) const { return dominators_.reaches(place(block)); }
  bool has_unreachable_blocks() const { return dominator_order_.size() != block_count_; }
  // The reachable ones, each once, last first.
  std::span<const Block> predecessors(Block block) const {
    const Node& at = node(block);
    return {predecessors_.data() + at.first_predecessor, at.predecessor_count};
  }
  static bool is_back_edge(Block from, Block to) { return index(from) >= index(to); }
  bool has_back_edge(Block block) const {
    return !predecessors(block).empty() && is_back_edge(predecessors(block).front(), block);
  }
  bool has_cycles() const { return has_cycles_; }

  Block immediate_dominator(Block block) const {
    return block_at(dominators_.parent(place(block)));
  }
  // Every reachable block dominates itself. False if either is unreachable.
  bool dominates(Block dominator, Block block) const {
    return dominators_.dominates(place(dominator), place(block));
  }
  // Whether `value` is available throughout `block`, or is defined in it.
  bool reaches(Inst value, Block block) const {
    return value.is_global() || value.is(Op::FunctionParameter) || dominates(value.block(), block);
  }
  // The place in dominator_order(), and how many blocks from there on it dominates.
  uint32_t preorder(Block block) const { return dominators_.preorder(place(block)); }
  uint32_t subtree_size(Block block) const { return dominators_.subtree_size(place(block)); }

  // The header of the innermost construct, loop, or loop or switch around the block; null if there
  // is none. A header is not inside its own construct.
  Block construct(Block block) const { return block_at(node(block).construct); }
  Block loop(Block block) const { return block_at(node(block).loop); }
  Block breakable(Block block) const { return block_at(node(block).breakable); }
  // The same as loop(), but a header is inside its own loop.
  Block loop_around(Block block) const { return block.is_loop_header() ? block : loop(block); }
  // Whether the block is among the construct_blocks() of `header`.
  bool is_inside(Block block, Block header) const {
    return index(block) - index(header) < construct_blocks(header).size();
  }
  // Of any enclosing loop.
  bool is_in_continue_construct(Block block) const { return node(block).in_continue; }
  // The header that names the block as its merge block, or as its continue target.
  Block header_merging_at(Block block) const { return block_at(node(block).merged_header); }
  Block header_continuing_at(Block block) const { return block_at(node(block).continued_header); }
  // The header and the blocks inside its construct.
  std::span<const Block> construct_blocks(Block header) const;

 private:
  struct Node {
    uint32_t first_predecessor = 0;
    uint32_t predecessor_count = 0;
    uint32_t construct = kNone;
    uint32_t loop = kNone;
    uint32_t breakable = kNone;
    uint32_t merged_header = kNone;
    uint32_t continued_header = kNone;
    bool in_continue = false;
  };

  // The last node stands for every block that has none.
  uint32_t place(Block block) const { return index(block) < size() ? index(block) : size(); }
  const Node& node(Block block) const { return nodes_.data()[place(block)]; }
  Block block_at(uint32_t position) const { return position == kNone ? Block() : order_[position]; }

  struct Outline;
  static const Cfg& rebuilt(Function function);
  void order_blocks(Outline& outline);
  void find_dominators(const Outline& outline);
  void nest_constructs(const Outline& outline);

  Function function_;
  uint32_t version_ = 0;
  uint32_t block_count_ = 0;
  bool has_cycles_ = false;
  // Every function keeps one, so only the smallest are held in place.
  Vec<Block, 8> order_;
  Vec<Block, 8> dominator_order_;
  Vec<Block, 8> predecessors_;
  Vec<Node, 9> nodes_;
  DominatorTree dominators_;
};

}  // namespace spur::ir
