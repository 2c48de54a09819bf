#include "analysis/cfg.hpp"

#include <algorithm>

#include "support/failure.hpp"

namespace spur::ir {
namespace {

bool heads_construct(Block block, const Features& features) {
  return block.merge() &&
         (features.is_structured() || (features.has_exact_loops && block.is_loop_header()));
}

}  // namespace

const Cfg& Cfg::of(Function function) {
  std::vector<std::unique_ptr<Attachment>>& cfgs = function.module().caches.cfgs;
  Body& body = function.body();
  // A copy of a module keeps its functions' places, but none of the graphs.
  if (body.cfg == 0) body.cfg = ++function.module().cfg_count;
  if (cfgs.size() < body.cfg) cfgs.resize(body.cfg);
  std::unique_ptr<Attachment>& cached = cfgs[body.cfg - 1];
  if (!cached) cached = std::make_unique_for_overwrite<Cfg>();
  Cfg& cfg = static_cast<Cfg&>(*cached);
  if (cfg.function_ && cfg.version_ == body.cfg_version) return cfg;
  cfg.function_ = function;
  cfg.version_ = body.cfg_version;
  cfg.order_blocks();
  cfg.collect_predecessors();
  cfg.find_dominators();
  cfg.number_dominator_tree();
  cfg.nest_constructs();
  return cfg;
}

std::span<const Block> Cfg::construct_blocks(Block header) const {
  const uint32_t end = std::clamp(index(header.merge_block()), index(header) + 1, size());
  return order().subspan(index(header), end - index(header));
}

// Reverse postorder of a search that takes the merge block first and the continue target second,
// which puts both after everything inside the construct.
void Cfg::order_blocks() {
  constexpr uint32_t kEntered = kNone - 1;
  block_count_ = 0;
  for (const Block block : function_.blocks()) {
    block.body().index = kNone;
    ++block_count_;
  }
  struct Step {
    Handle block;
    bool is_exit;
  };
  const Features& features = function_.module().features;
  Vec<Step, 64> stack = {{function_.entry().handle(), false}};
  const auto push = [&](Block next) {
    // The kits rely on structured control flow, which an unchecked module may lack.
    if (next.is_erased())
      fail(ErrorKind::InvalidModule, "the control flow of function {} is malformed",
           function_.id());
    if (index(next) == kNone) stack.push_back({next.handle(), false});
  };
  order_.clear();
  order_.reserve(block_count_);
  while (!stack.empty()) {
    const Step step = stack.pop();
    const Block block(function_.at(step.block));
    if (step.is_exit) {
      order_.push_back(block);
    } else if (index(block) == kNone) {
      block.body().index = kEntered;
      stack.push_back({step.block, true});
      block.terminator().for_each_successor(push);
      if (heads_construct(block, features)) {
        if (block.is_loop_header()) push(block.continue_target());
        push(block.merge_block());
      }
    }
  }
  std::ranges::reverse(order_);
  for (uint32_t i = 0; i < size(); ++i) order_[i].body().index = i;
  nodes_.assign(size() + 1, {});
}

void Cfg::collect_predecessors() {
  struct Edge {
    uint32_t from;
    uint32_t to;
  };
  Vec<Edge, 64> edges;
  has_cycles_ = false;
  nodes_[0].preorder = 0;  // For now, this only marks a block as reachable.
  for (uint32_t from = 0; from < size(); ++from) {
    if (nodes_[from].preorder == kNone) continue;
    order_[from].terminator().for_each_successor([&](Block successor) {
      Node& to = nodes_[index(successor)];
      // `dominator` remembers the latest predecessor, to drop a second edge from it.
      if (to.dominator == from || (index(successor) <= from && to.preorder == kNone)) return;
      to.dominator = from;
      to.preorder = 0;
      ++to.predecessor_count;
      has_cycles_ |= index(successor) <= from;
      edges.push_back({from, index(successor)});
    });
  }
  uint32_t end = 0;
  for (Node& at : nodes_) {
    at.first_predecessor = end += at.predecessor_count;
    at.dominator = kNone;
  }
  predecessors_.resize(end);
  for (const Edge edge : edges)
    predecessors_[--nodes_[edge.to].first_predecessor] = order_[edge.from];
}

uint32_t Cfg::common_dominator(uint32_t a, uint32_t b) const {
  while (a != b) {
    uint32_t& later = a > b ? a : b;
    later = nodes_[later].dominator;
  }
  return a;
}

// Cooper, Harvey and Kennedy's iteration. One round settles a reducible graph. Taking predecessors
// last first keeps a long chain of exits to one block linear.
void Cfg::find_dominators() {
  const bool may_be_irreducible = has_cycles_ && !function_.module().features.is_structured();
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t at = 1; at < size(); ++at) {
      uint32_t dominator = kNone;
      for (const Block predecessor : predecessors(order_[at])) {
        const uint32_t from = index(predecessor);
        if (from != 0 && nodes_[from].dominator == kNone) continue;
        dominator = dominator == kNone ? from : common_dominator(dominator, from);
      }
      changed |= may_be_irreducible && dominator != nodes_[at].dominator;
      nodes_[at].dominator = dominator;
    }
  }
}

void Cfg::number_dominator_tree() {
  for (uint32_t at = size(); at-- > 0;) {
    if (nodes_[at].preorder == kNone) continue;
    ++nodes_[at].subtree_size;
    if (at != 0) nodes_[nodes_[at].dominator].subtree_size += nodes_[at].subtree_size;
  }
  dominator_order_.assign(nodes_[0].subtree_size, order_[0]);
  Vec<uint32_t, 64> next_free(size(), 1);
  for (uint32_t at = 1; at < size(); ++at) {
    Node& child = nodes_[at];
    if (child.preorder == kNone) continue;
    child.preorder = next_free[child.dominator];
    next_free[child.dominator] += child.subtree_size;
    next_free[at] = child.preorder + 1;
    dominator_order_[child.preorder] = order_[at];
  }
}

void Cfg::nest_constructs() {
  const Features& features = function_.module().features;
  const bool structured = features.is_structured() || features.has_exact_loops;
  Node inside;  // What holds for a block at the current point.
  for (uint32_t at = 0; at < size(); ++at) {
    const Block block = order_[at];
    Node& current = nodes_[at];
    if (current.merged_header < at && structured) inside = nodes_[current.merged_header];
    if (current.continued_header != kNone && structured) inside.in_continue = true;
    current.construct = inside.construct;
    current.loop = inside.loop;
    current.breakable = inside.breakable;
    current.in_continue = inside.in_continue;
    if (structured ? !heads_construct(block, features) : !block.merge()) continue;

    if (const uint32_t merge = index(block.merge_block()); merge != kNone)
      nodes_[merge].merged_header = at;
    if (block.is_loop_header() && index(block.continue_target()) != kNone)
      nodes_[index(block.continue_target())].continued_header = at;
    if (!structured) continue;
    inside.construct = at;
    if (block.is_loop_header()) inside.loop = at;
    if (block.is_loop_header() || block.terminator().is_switch()) inside.breakable = at;
    if (block.continue_target() == block) inside.in_continue = true;
  }
}

}  // namespace spur::ir
