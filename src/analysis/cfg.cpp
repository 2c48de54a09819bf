#include "analysis/cfg.hpp"

#include <algorithm>

#include "support/failure.hpp"

namespace spur::ir {
namespace {

// `block` has a merge instruction.
bool heads_construct(Block block, const Features& features) {
  return features.is_structured() || (features.has_exact_loops && block.is_loop_header());
}

// With one more node, which nothing reaches. Predecessors come last first, which keeps a long chain
// of exits to one block cheap.
template <typename Node>
struct InStructuredOrder {
  uint32_t size() const { return static_cast<uint32_t>(nodes.size()); }
  template <typename Visit>
  void for_each_predecessor(uint32_t index, Visit&& visit) const {
    const Node& node = nodes[index];
    for (const uint32_t source : sources.subspan(node.first_predecessor, node.predecessor_count))
      visit(source);
  }

  std::span<const Node> nodes;
  std::span<const uint32_t> sources;
};

}  // namespace

// What the search reads from the IR, so that the later steps need not go there again. In a large
// function that would miss the cache several times for each block.
struct Cfg::Outline {
  struct Entry {
    Handle block;
    uint32_t first_target;
    uint32_t target_count;
    // These are null unless it has a merge instruction.
    const Body* merge = nullptr;
    const Body* continue_target = nullptr;
    bool heads_construct = false;
    bool is_switch = false;
  };

  Vec<Entry, 32> entries;  // In order().
  Vec<const Body*, 64> targets;
};

const Cfg& Cfg::rebuilt(Function function) {
  std::vector<std::unique_ptr<Attachment>>& cfgs = function.module().caches.cfgs;
  Body& body = function.body();
  // A copy of a module keeps its functions' places, but none of the graphs.
  if (body.cfg == 0) body.cfg = ++function.module().cfg_count;
  if (cfgs.size() < body.cfg) cfgs.resize(body.cfg);
  std::unique_ptr<Attachment>& cached = cfgs[body.cfg - 1];
  if (!cached) cached = std::make_unique_for_overwrite<Cfg>();
  Cfg& cfg = static_cast<Cfg&>(*cached);
  cfg.function_ = function;
  cfg.version_ = body.cfg_version;
  Outline outline;
  cfg.order_blocks(outline);
  cfg.find_dominators(outline);
  cfg.nest_constructs(outline);
  return cfg;
}

std::span<const Block> Cfg::construct_blocks(Block header) const {
  const uint32_t end = std::clamp(index(header.merge_block()), index(header) + 1, size());
  return order().subspan(index(header), end - index(header));
}

// Reverse postorder of a search that takes the merge block first and the continue target second,
// which puts both after everything inside the construct.
void Cfg::order_blocks(Outline& outline) {
  constexpr uint32_t kEntered = kNone - 1;
  block_count_ = 0;
  for (const Block block : function_.blocks()) {
    block.body().index = kNone;
    ++block_count_;
  }
  const Features& features = function_.module().features;
  // A block is left when the stack is back at the 0 that was put there on entering it.
  Vec<Handle, 64> stack;
  Vec<Outline::Entry, 32> entered;
  const auto push = [&](Block next) {
    // The kits rely on structured control flow, which an unchecked module may lack.
    if (next.is_erased())
      fail(ErrorKind::InvalidModule, "the control flow of function {} is malformed",
           function_.id());
    const Body& body = next.body();
    if (body.index == kNone) stack.push_back(next.handle());
    return &body;
  };
  outline.entries.reserve(block_count_);
  for (stack.push_back(function_.entry().handle()); !stack.empty();) {
    const Block block(function_.at(stack.pop()));
    if (!block) {
      *outline.entries.extend_within_capacity() = entered.pop();
      continue;
    }
    if (index(block) != kNone) continue;
    block.body().index = kEntered;
    stack.push_back(0);
    Outline::Entry& entry = *entered.extend(1) = {block.handle(), outline.targets.size()};
    const Terminator branch = block.terminator();
    branch.for_each_successor([&](Block next) { outline.targets.push_back(push(next)); });
    entry.target_count = outline.targets.size() - entry.first_target;
    if (!block.merge()) continue;
    entry.heads_construct = heads_construct(block, features);
    entry.is_switch = branch.is_switch();
    if (const Block target = block.continue_target())
      entry.continue_target = entry.heads_construct ? push(target) : &target.body();
    entry.merge = entry.heads_construct ? push(block.merge_block()) : &block.merge_block().body();
  }
  std::ranges::reverse(outline.entries);
  order_.clear();
  Block* const blocks = order_.extend(outline.entries.size());
  for (uint32_t i = 0; i < size(); ++i) {
    blocks[i] = Block(function_.at(outline.entries[i].block));
    blocks[i].body().index = i;
  }
  nodes_.assign(size() + 1, {});
}

void Cfg::find_dominators(const Outline& outline) {
  struct Edge {
    uint32_t from;
    uint32_t to;
  };
  Vec<Edge, 64> edges;
  edges.reserve(outline.targets.size());
  has_cycles_ = false;
  // Only a block that is reached has one. It also tells a second edge from the same block.
  Vec<uint32_t, 64> latest_predecessor(size(), kNone);
  for (uint32_t from = 0; from < size(); ++from) {
    if (from != 0 && latest_predecessor[from] == kNone) continue;
    const Outline::Entry& entry = outline.entries[from];
    for (const Body* target :
         std::span(outline.targets.data() + entry.first_target, entry.target_count)) {
      const uint32_t to = target->index;
      uint32_t& latest = latest_predecessor[to];
      if (latest == from || (to <= from && latest == kNone)) continue;
      latest = from;
      ++nodes_[to].predecessor_count;
      has_cycles_ |= to <= from;
      *edges.extend_within_capacity() = {from, to};
    }
  }
  uint32_t end = 0;
  for (Node& at : nodes_) at.first_predecessor = end += at.predecessor_count;
  Vec<uint32_t, 64> sources;
  sources.extend(end);
  predecessors_.clear();
  predecessors_.extend(end);
  for (const Edge edge : edges) {
    const uint32_t at = --nodes_[edge.to].first_predecessor;
    sources[at] = edge.from;
    predecessors_[at] = order_[edge.from];
  }

  dominators_.build(InStructuredOrder<Node>{nodes_, sources});
  dominator_order_.clear();
  dominator_order_.extend(dominators_.subtree_size(0));
  for (uint32_t at = 0; at < size(); ++at) {
    if (dominators_.reaches(at)) dominator_order_[dominators_.preorder(at)] = order_[at];
  }
}

void Cfg::nest_constructs(const Outline& outline) {
  const Features& features = function_.module().features;
  const bool structured = features.is_structured() || features.has_exact_loops;
  Node inside;  // What holds for a block at the current point.
  for (uint32_t at = 0; at < size(); ++at) {
    const Outline::Entry& entry = outline.entries[at];
    Node& current = nodes_[at];
    if (current.merged_header < at && structured) inside = nodes_[current.merged_header];
    if (current.continued_header != kNone && structured) inside.in_continue = true;
    current.construct = inside.construct;
    current.loop = inside.loop;
    current.breakable = inside.breakable;
    current.in_continue = inside.in_continue;
    if (structured ? !entry.heads_construct : !entry.merge) continue;

    const uint32_t continued = entry.continue_target ? entry.continue_target->index : kNone;
    if (entry.merge->index != kNone) nodes_[entry.merge->index].merged_header = at;
    if (continued != kNone) nodes_[continued].continued_header = at;
    if (!structured) continue;
    inside.construct = at;
    if (entry.continue_target) inside.loop = at;
    if (entry.continue_target || entry.is_switch) inside.breakable = at;
    if (continued == at) inside.in_continue = true;
  }
}

}  // namespace spur::ir
