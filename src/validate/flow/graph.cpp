#include "validate/flow/graph.hpp"

#include <algorithm>
#include <utility>

namespace spur::val {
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

}  // namespace

Graph Graph::reversed() const {
  Graph result;
  result.starts_.resize(starts_.size());
  result.targets_.extend(targets_.size());
  for (const Node to : targets_) ++result.starts_[to];
  for (Node node = 1; node <= size(); ++node) result.starts_[node] += result.starts_[node - 1];
  for (Node from = size(); from-- > 0;) {
    for (const Node to : successors(from)) result.targets_[--result.starts_[to]] = from;
  }
  return result;
}

Dominators::Dominators(const Graph& graph, const Graph& reversed) : nodes_(graph.size()) {
  search(graph);
  find_parents(reversed);
  number_tree();
}

// Leaves each node's parent in the search tree in `parent`.
void Dominators::search(const Graph& graph) {
  struct Frame {
    Node node;
    uint32_t next;
  };
  PerNode<Frame> stack = {{0, 0}};
  nodes_[0].preorder = 0;
  preorder_.push_back(0);
  while (!stack.empty()) {
    const Node node = stack.back().node;
    const std::span<const Node> successors = graph.successors(node);
    if (stack.back().next == successors.size()) {
      nodes_[node].postorder = postorder_.size();
      postorder_.push_back(stack.pop().node);
    } else if (const Node next = successors[stack.back().next++]; !reaches(next)) {
      nodes_[next].preorder = preorder_.size();
      nodes_[next].parent = node;
      preorder_.push_back(next);
      stack.push_back({next, 0});
    }
  }
}

void Dominators::find_parents(const Graph& reversed) {
  const uint32_t count = preorder_.size();
  PerNode<Vertex> vertices;
  for (uint32_t number = 0; number < count; ++number)
    vertices.push_back({number, number, nodes_[parent(preorder_[number])].preorder, 0, 0, 0});

  Vec<uint32_t> path;
  for (uint32_t number = count; number-- > 0;) {
    Vertex& vertex = vertices[number];
    for (uint32_t at = vertex.bucket; at != 0; at = vertices[at].next_in_bucket) {
      const uint32_t best = evaluate(vertices, at, number, path);
      vertices[at].dominator = vertices[best].semi < number ? best : number;
    }
    for (const Node from : reversed.successors(preorder_[number])) {
      if (reaches(from))
        vertex.semi = std::min(
            vertex.semi, vertices[evaluate(vertices, nodes_[from].preorder, number, path)].semi);
    }
    vertex.next_in_bucket = std::exchange(vertices[vertex.semi].bucket, number);
  }
  for (uint32_t number = 1; number < count; ++number) {
    Vertex& vertex = vertices[number];
    if (vertex.dominator != vertex.semi) vertex.dominator = vertices[vertex.dominator].dominator;
    nodes_[preorder_[number]].parent = preorder_[vertex.dominator];
  }
}

void Dominators::number_tree() {
  // Each child takes the next stretch of its parent's numbers.
  for (uint32_t number = preorder_.size(); number-- > 1;) {
    Entry& entry = nodes_[preorder_[number]];
    entry.enter = nodes_[entry.parent].size;
    nodes_[entry.parent].size += entry.size;
  }
  for (uint32_t number = 1; number < preorder_.size(); ++number) {
    Entry& entry = nodes_[preorder_[number]];
    entry.enter += nodes_[entry.parent].enter;
  }
}

}  // namespace spur::val
