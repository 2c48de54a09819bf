#include "analysis/cfg.hpp"

#include <algorithm>

#include "support/failure.hpp"

namespace spur::ir {
namespace {

bool heads_construct(Block block, const Features& features) {
  return block.body().head != 0 &&
         (features.is_structured() || (features.has_exact_loops && block.is_loop_header()));
}

// With one more node, which nothing reaches. Predecessors come last first, which keeps a long chain
// of exits to one block cheap.
struct InStructuredOrder {
  uint32_t size() const { return cfg.size() + 1; }
  template <typename Visit>
  void for_each_predecessor(uint32_t index, Visit&& visit) const {
    if (index == cfg.size()) return;
    for (const Block source : cfg.predecessors(cfg.order()[index])) visit(Cfg::index(source));
  }

  const Cfg& cfg;
};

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
  Vec<Step, 64> stack;
  stack.push_back({function_.entry().handle(), false});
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
  // Only a block that is reached has one. It also tells a second edge from the same block.
  Vec<uint32_t, 64> latest_predecessor(size(), kNone);
  for (uint32_t from = 0; from < size(); ++from) {
    if (from != 0 && latest_predecessor[from] == kNone) continue;
    order_[from].terminator().for_each_successor([&](Block successor) {
      const uint32_t to = index(successor);
      uint32_t& latest = latest_predecessor[to];
      if (latest == from || (to <= from && latest == kNone)) return;
      latest = from;
      ++nodes_[to].predecessor_count;
      has_cycles_ |= to <= from;
      edges.push_back({from, to});
    });
  }
  uint32_t end = 0;
  for (Node& at : nodes_) at.first_predecessor = end += at.predecessor_count;
  predecessors_.resize(end);
  for (const Edge edge : edges)
    predecessors_[--nodes_[edge.to].first_predecessor] = order_[edge.from];
}

void Cfg::find_dominators() {
  dominators_.build(InStructuredOrder{*this});
  dominator_order_.resize(dominators_.subtree_size(0));
  for (const Block block : order_) {
    if (is_reachable(block)) dominator_order_[preorder(block)] = block;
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
