#include "text/block_layout.hpp"

#include <algorithm>

namespace spur::text {

using binary::InstView;

namespace {

// A continue target sits between its loop's header and body.
constexpr uint32_t kContinueDepth = 1;
constexpr uint32_t kBodyDepth = 2;

class Layout {
 public:
  Layout(const binary::View& view, std::span<const InstView> body) : view_(view), body_(body) {
    split_into_blocks();
    walk();
  }

  Vec<PlacedBlock> placed(bool reorder) const {
    Vec<PlacedBlock> result;
    for (uint32_t i = post_order_.size(); reorder && i-- > 0;)
      result.push_back(blocks_[post_order_[i]].place);
    for (const Block& block : blocks_) {
      if (!reorder || !block.is_visited) result.push_back(block.place);
    }
    return result;
  }

 private:
  struct Block {
    PlacedBlock place;
    bool has_depth;
    bool is_visited;
  };
  struct Step {
    uint32_t block;
    bool is_leaving;
  };

  void split_into_blocks() {
    size_t first = 0;
    for (size_t i = 1; i <= body_.size(); ++i) {
      block_of_.push_back(blocks_.size());
      if (i < body_.size() && body_[i].op() != Op::Label) continue;
      blocks_.push_back({.place = {body_.subspan(first, i - first), 0}});
      first = i;
    }
  }

  // Depth first, with a construct's merge block entered first so that it is listed last.
  void walk() {
    blocks_[0].has_depth = true;
    steps_.push_back({0, false});
    while (!steps_.empty()) {
      const Step step = steps_.pop();
      Block& block = blocks_[step.block];
      if (step.is_leaving) {
        post_order_.push_back(step.block);
      } else if (!block.is_visited) {
        block.is_visited = true;
        steps_.push_back({step.block, true});
        schedule_successors(block.place);
      }
    }
  }

  void schedule_successors(PlacedBlock block) {
    const size_t size = block.instructions.size();
    const InstView& branch = block.instructions.back();
    if (size < 2 || branch.is_unknown()) return;
    const InstView& merge = block.instructions[size - 2];
    const bool is_header =
        one_of(merge.op(), Op::LoopMerge, Op::SelectionMerge) && !merge.is_unknown();

    const uint32_t first = steps_.size();
    if (is_header) schedule(merge.word(1), block.depth);
    if (is_header && merge.op() == Op::LoopMerge)
      schedule(merge.word(2), block.depth + kContinueDepth);
    if (branch.op() == Op::Branch) {
      schedule(branch.word(1), block.depth + (is_header ? kBodyDepth : 0));
    } else if (one_of(branch.op(), Op::BranchConditional, Op::Switch)) {
      for (uint32_t index = branch.word_count(); index-- > 2;) {
        if (is_id(view_.kinds(branch)[index]))
          schedule(branch.word(index), block.depth + kBodyDepth);
      }
    }
    std::reverse(steps_.begin() + first, steps_.end());
  }

  // The first construct to reach a block decides its depth.
  void schedule(uint32_t label_id, uint32_t depth) {
    const InstView* label = view_.definition(label_id);
    if (!label || label->op() != Op::Label || label < &body_.front() || label > &body_.back())
      return;
    const uint32_t index = block_of_[label - body_.data()];
    Block& block = blocks_[index];
    if (!block.has_depth) block.place.depth = depth;
    block.has_depth = true;
    steps_.push_back({index, false});
  }

  const binary::View& view_;
  std::span<const InstView> body_;
  Vec<uint32_t> block_of_;
  Vec<Block> blocks_;
  Vec<Step> steps_;
  Vec<uint32_t> post_order_;
};

}  // namespace

Vec<PlacedBlock> lay_out_blocks(const binary::View& view, std::span<const InstView> body,
                                bool reorder) {
  return Layout(view, body).placed(reorder);
}

}  // namespace spur::text
