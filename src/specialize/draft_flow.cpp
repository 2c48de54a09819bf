// Which blocks and edges a variant keeps. It only ever removes edges, so dominance goes on holding.
#include "specialize/draft.hpp"

namespace spur::specializing {

void Draft::prune() {
  for (BlockId id = 0; id < plan_.blocks.size(); ++id) {
    const Block& block = plan_.blocks[id];
    if (block.is_start) flows_[id].fate = Fate::Reached;
    if (block.merged_selection != 0) close_selection(block.merged_selection, id);
    if (flows_[id].fate != Fate::Reached) continue;
    for (const Step& step : block.steps.of(plan_.steps)) run(step);
    follow_branch(id);
  }
  join_blocks();
}

BlockId Draft::successor_for(const Block& block, NodeId selector) {
  const std::span<const uint32_t> words = plan_.words_of(block.terminator);
  const uint64_t value = *lanes_of(selector);
  if (plan_.nodes[block.terminator].op == Op::BranchConditional)
    return block_of_label(words[value != 0 ? 2 : 3]);
  const uint32_t width = plan_.nodes[selector].width;
  const size_t literal_words = width > 32 ? 2 : 1;
  for (size_t at = 3; at < words.size(); at += literal_words + 1) {
    const uint64_t high = literal_words == 2 ? words[at + 1] : 0;
    if (((high << 32 | words[at]) & low_bits(width)) == value)
      return block_of_label(words[at + literal_words]);
  }
  return block_of_label(words[2]);
}

void Draft::follow_branch(BlockId id) {
  const Block& block = plan_.blocks[id];
  const auto enter = [&](BlockId next) {
    flows_[next].fate = Fate::Reached;
    ++flows_[next].entries;
  };
  if (block.continue_target != 0) {
    declare(block.merge_block);
    declare(block.continue_target);
  }
  if (block.is_decidable) {
    const NodeId selector = resolved(plan_.uses[plan_.nodes[block.terminator].uses.first].node);
    if (has(selector, kKnown)) return enter(flows_[id].taken = successor_for(block, selector));
  }
  for (const BlockId next : block.successors.of(plan_.edges)) enter(next);
}

void Draft::declare(BlockId id) {
  flows_[id].is_declared = true;
  if (flows_[id].fate == Fate::Gone) flows_[id].fate = Fate::Stub;
}

// With no merge instruction before it.
bool Draft::ends_in_jump(BlockId id) const {
  const Block& block = plan_.blocks[id];
  if (block.merge != 0) return flows_[id].is_dissolved;
  return flows_[id].taken != 0 || plan_.nodes[block.terminator].op == Op::Branch;
}

// Whether nothing breaks out of the construct from a branch or from a construct inside it.
bool Draft::leaves_in_one_line(BlockId header, BlockId merge) const {
  if (flows_[merge].entries != 1) return flows_[merge].entries == 0;
  for (const BlockId exit : plan_.blocks[merge].predecessors.of(plan_.edges)) {
    if (exit == header || !has_edge(exit, merge)) continue;
    BlockId around = plan_.blocks[exit].construct;
    while (around != header && flows_[around].is_dissolved) around = plan_.blocks[around].construct;
    return around == header && ends_in_jump(exit);
  }
  return true;
}

void Draft::close_selection(BlockId header, BlockId merge) {
  Flow& flow = flows_[header];
  if (flow.fate != Fate::Reached) return;
  const Block& block = plan_.blocks[header];
  if (flow.taken != 0 && leaves_in_one_line(header, merge)) {
    flow.is_dissolved = true;
    states_[block.merge] |= kDropped;
    return;
  }
  declare(merge);
  // A switch can lose its cases. An `if` must keep both targets, but one need only be a stub.
  if (flow.taken == 0 || plan_.nodes[block.terminator].op == Op::Switch) return;
  for (const BlockId next : block.successors.of(plan_.edges)) {
    if (next == flow.taken) continue;
    ++flows_[next].entries;
    if (flows_[next].fate == Fate::Gone) flows_[next].fate = Fate::Stub;
  }
  flow.taken = 0;
}

void Draft::join_blocks() {
  BlockId previous = 0;
  for (BlockId id = 1; id < plan_.blocks.size(); ++id) {
    const Block& block = plan_.blocks[id];
    Flow& flow = flows_[id];
    flow.head = id;
    if (flow.taken != 0) states_[block.terminator] |= kDecided;
    if (flow.fate == Fate::Gone) {
      states_[block.label] |= kDropped;
      continue;
    }
    if (flow.fate == Fate::Stub) states_[block.label] &= ~kVerbatim;
    if (flow.fate == Fate::Reached && block.may_join && flow.entries == 1 && !flow.is_declared &&
        has_edge(previous, id) && ends_in_jump(previous) &&
        (flows_[previous].taken == id ||
         plan_.edges[plan_.blocks[previous].successors.first] == id)) {
      flow.head = flows_[previous].head;
      states_[plan_.blocks[previous].terminator] |= kDropped;
      states_[block.label] |= kDropped;
    }
    previous = id;
  }
}

}  // namespace spur::specializing
