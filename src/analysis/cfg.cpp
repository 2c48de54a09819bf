#include "analysis/cfg.hpp"

#include <algorithm>

#include "support/failure.hpp"

namespace spur::ir {
namespace {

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
  struct Target {
    Body* body;
    Handle block;
  };
  // Its targets are its successors, then its continue target and its merge block if it has them.
  struct Entry {
    Target self;
    uint32_t first_target;
    uint32_t end_of_successors;
    uint32_t unsearched;  // The end of the targets that the search has yet to follow.
    Op merge;
    bool heads_construct;
    bool is_switch;

    bool is_loop() const { return merge == Op::LoopMerge; }
  };

  void read(Function function, Target self, Entry& entry) {
    const Terminator branch(function.at(self.body->last));
    const Inst merge = function.at(self.body->head);
    const Features& features = function.module().features;
    entry = {.self = self, .first_target = targets.size(), .merge = merge.op()};
    const auto add = [&](Inst target) {
      targets.push_back({&Block(target).body(), target.handle()});
    };
    const auto follow = [&](Inst target) {
      // The kits rely on structured control flow, which an unchecked module may lack.
      if (target.is_erased())
        fail(ErrorKind::InvalidModule, "the control flow of function {} is malformed",
             function.id());
      add(target);
    };
    branch.for_each_successor(follow);
    entry.end_of_successors = entry.unsearched = targets.size();
    if (!merge) return;
    entry.is_switch = branch.is_switch();
    entry.heads_construct =
        features.is_structured() || (features.has_exact_loops && entry.is_loop());
    for (uint32_t i = entry.is_loop() ? 2 : 1; i-- > 0;)
      entry.heads_construct ? follow(merge.operand(i)) : add(merge.operand(i));
    if (entry.heads_construct) entry.unsearched = targets.size();
  }

  uint32_t index_of(uint32_t target) const { return targets.data()[target].body->index; }

  std::span<const Entry> entries;  // In order().
  Vec<Entry, 32> storage;
  Vec<Target, 64> targets;
};

const Cfg& Cfg::rebuilt(Function function) {
  std::vector<std::unique_ptr<Attachment>>& cfgs = function.module().caches.cfgs;
  Body& body = function.body();
  // A copy of a module keeps its functions' places, but none of the graphs.
  if (body.cache == 0) body.cache = ++function.module().cfg_count;
  if (cfgs.size() < body.cache) cfgs.resize(body.cache);
  std::unique_ptr<Attachment>& cached = cfgs[body.cache - 1];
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

void Cfg::discard(Function function) {
  std::vector<std::unique_ptr<Attachment>>& cfgs = function.module().caches.cfgs;
  if (const uint32_t place = function.body().cache - 1; place < cfgs.size()) cfgs[place].reset();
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
  // The blocks that the search is in stand at the front, and those that it has left at the back.
  Outline::Entry* const first = outline.storage.extend(block_count_ + 1);
  Outline::Entry* open = first;
  Outline::Entry* left = outline.storage.end();
  const auto enter = [&](Outline::Target target) {
    SPUR_ASSERT(open + 1 != left);
    target.body->index = kEntered;
    outline.read(function_, target, *++open);
  };
  for (enter({&function_.entry().body(), function_.entry().handle()}); open != first;) {
    if (open->unsearched == open->first_target) {
      *--left = *open--;
    } else if (outline.index_of(--open->unsearched) == kNone) {
      enter(outline.targets.data()[open->unsearched]);
    }
  }
  outline.entries = {left, outline.storage.end()};

  order_.clear();
  Block* const blocks = order_.extend(outline.entries.size());
  for (uint32_t i = 0; const Outline::Entry& entry : outline.entries) {
    blocks[i] = Block(function_.at(entry.self.block));
    entry.self.body->index = i++;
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
  Node* const nodes = nodes_.data();
  const uint32_t count = size();
  has_cycles_ = false;
  // For now `first_predecessor` is the latest, which tells a second edge from the same block.
  for (uint32_t from = 0; from < count; ++from) {
    if (from != 0 && nodes[from].predecessor_count == 0) continue;
    const Outline::Entry& entry = outline.entries[from];
    for (uint32_t target = entry.first_target; target < entry.end_of_successors; ++target) {
      const uint32_t to = outline.index_of(target);
      Node& node = nodes_[to];
      if (node.predecessor_count == 0 ? to <= from : node.first_predecessor == from) continue;
      node.first_predecessor = from;
      ++node.predecessor_count;
      has_cycles_ |= to <= from;
      *edges.extend_within_capacity() = {from, to};
    }
  }
  uint32_t end = 0;
  for (Node& at : nodes_) at.first_predecessor = end += at.predecessor_count;
  Vec<uint32_t, 64> source_storage;
  uint32_t* const sources = source_storage.extend(end);
  predecessors_.clear();
  Block* const predecessors = predecessors_.extend(end);
  const Block* const blocks = order_.data();
  for (const Edge edge : edges) {
    const uint32_t at = --nodes[edge.to].first_predecessor;
    sources[at] = edge.from;
    predecessors[at] = blocks[edge.from];
  }

  dominators_.build(InStructuredOrder<Node>{nodes_, source_storage});
  dominator_order_.clear();
  Block* const by_preorder = dominator_order_.extend(dominators_.subtree_size(0));
  for (uint32_t at = 0; at < count; ++at) {
    if (dominators_.reaches(at)) by_preorder[dominators_.preorder(at)] = blocks[at];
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
    if (structured ? !entry.heads_construct : entry.merge == Op::Nop) continue;

    const uint32_t continued = entry.is_loop() ? outline.index_of(entry.end_of_successors) : kNone;
    const uint32_t merged = outline.index_of(entry.end_of_successors + (entry.is_loop() ? 1 : 0));
    if (merged != kNone) nodes_[merged].merged_header = at;
    if (continued != kNone) nodes_[continued].continued_header = at;
    if (!structured) continue;
    inside.construct = at;
    if (entry.is_loop()) inside.loop = at;
    if (entry.is_loop() || entry.is_switch) inside.breakable = at;
    if (continued == at) inside.in_continue = true;
  }
}

}  // namespace spur::ir
