#include "semantics/dominance.hpp"

#include <algorithm>
#include <utility>

namespace spur {
namespace {

// Indexed by preorder number, as are its own fields.
struct Vertex {
  uint32_t semi;
  uint32_t best;  // The vertex of least semidominator on the path to `ancestor`.
  uint32_t ancestor;
  uint32_t dominator;
  uint32_t bucket;
  uint32_t next_in_bucket;
};

// Vertices after `current` are linked into the forest.
uint32_t evaluate(std::span<Vertex> vertices, uint32_t start, uint32_t current,
                  Vec<uint32_t>& path) {
  for (uint32_t at = start; at > current && vertices[at].ancestor > current;
       at = vertices[at].ancestor)
    path.push_back(at);
  while (!path.empty()) {
    Vertex& vertex = vertices[path.pop()];
    const Vertex& above = vertices[vertex.ancestor];
    if (vertices[above.best].semi < vertices[vertex.best].semi) vertex.best = above.best;
    vertex.ancestor = above.ancestor;
  }
  return vertices[start].best;
}

class InReversePostorder {
 public:
  explicit InReversePostorder(const Digraph& graph) : search_(graph), reversed_(graph.reversed()) {}

  uint32_t size() const { return static_cast<uint32_t>(search_.postorder().size()); }
  Node node_at(uint32_t rank) const { return search_.postorder()[size() - 1 - rank]; }

  template <typename Visit>
  void for_each_predecessor(uint32_t rank, Visit&& visit) const {
    // Last first keeps a long chain of exits to one block cheap.
    const std::span<const Node> sources = reversed_.successors(node_at(rank));
    for (size_t i = sources.size(); i-- > 0;) {
      if (search_.reaches(sources[i])) visit(size() - 1 - search_.postorder_of(sources[i]));
    }
  }

 private:
  DepthFirstSearch search_;
  Digraph reversed_;
};

}  // namespace

bool DominatorTree::build_from_successors(const Digraph& graph) {
  if (build_in_one_sweep(graph)) return true;
  const InReversePostorder ordered(graph);
  DominatorTree by_rank;
  by_rank.build(ordered);
  nodes_.assign(graph.size(), {});
  for (uint32_t rank = 0; rank < ordered.size(); ++rank) {
    Entry& entry = nodes_[ordered.node_at(rank)] = by_rank.nodes_[rank];
    if (rank != 0) entry.parent = ordered.node_at(entry.parent);
  }
  return false;
}

bool DominatorTree::build_in_one_sweep(const Digraph& graph) {
  Vec<Edge> back_edges;
  int64_t steps_left = kStepsPerEdge * graph.size();
  nodes_.assign(graph.size(), {});
  for (Node from = 0; from < graph.size(); ++from) {
    if (from != 0 && nodes_[from].parent == kNoNode) continue;
    for (const Node to : graph.successors(from)) {
      Node& parent = nodes_[to].parent;
      if (to <= from) {
        back_edges.push_back({from, to});
      } else {
        parent = parent == kNoNode ? from : meet(parent, from, steps_left);
        if (steps_left < 0) return false;
      }
    }
  }
  return confirm(back_edges);
}

bool DominatorTree::confirm(std::span<const Edge> back_edges) {
  number_subtrees();
  return std::ranges::all_of(back_edges, [&](Edge edge) { return dominates(edge.to, edge.from); });
}

// Lengauer and Tarjan's algorithm, with path compression.
void DominatorTree::build_by_semidominators(const Digraph& predecessors) {
  const DepthFirstSearch search(predecessors.reversed());
  const std::span<const Node> preorder = search.preorder();
  Vec<Vertex> vertices;
  for (const Node node : preorder) {
    const uint32_t number = vertices.size();
    vertices.push_back({number, number, search.preorder_of(search.entered_from(node)), 0, 0, 0});
  }

  Vec<uint32_t> path;
  for (uint32_t number = vertices.size(); number-- > 0;) {
    Vertex& vertex = vertices[number];
    for (uint32_t at = vertex.bucket; at != 0; at = vertices[at].next_in_bucket) {
      const uint32_t best = evaluate(vertices, at, number, path);
      vertices[at].dominator = vertices[best].semi < number ? best : number;
    }
    for (const Node from : predecessors.successors(preorder[number])) {
      const uint32_t best = evaluate(vertices, search.preorder_of(from), number, path);
      vertex.semi = std::min(vertex.semi, vertices[best].semi);
    }
    vertex.next_in_bucket = std::exchange(vertices[vertex.semi].bucket, number);
  }
  nodes_.assign(predecessors.size(), {});
  for (uint32_t number = 1; number < vertices.size(); ++number) {
    Vertex& vertex = vertices[number];
    if (vertex.dominator != vertex.semi) vertex.dominator = vertices[vertex.dominator].dominator;
    nodes_[preorder[number]].parent = preorder[vertex.dominator];
  }
  number_subtrees();
}

// A parent has a lower number than its children. On the way up, `preorder` holds how much of the
// parent's subtree belongs to later siblings.
void DominatorTree::number_subtrees() {
  Entry* const nodes = nodes_.data();
  for (Node node = nodes_.size(); node-- > 1;) {
    Entry& entry = nodes[node];
    if (entry.parent == kNoNode) continue;
    entry.preorder = nodes[entry.parent].size;
    nodes[entry.parent].size += ++entry.size;
  }
  nodes_[0].preorder = 0;
  ++nodes[0].size;
  for (Entry& entry : nodes_) {
    if (entry.parent == kNoNode) continue;
    const Entry& parent = nodes[entry.parent];
    entry.preorder = parent.preorder + parent.size - entry.preorder - entry.size;
  }
}

}  // namespace spur
