// The dominator tree of a plain graph.
#pragma once

#include <concepts>

#include "semantics/digraph.hpp"

namespace spur {

// Node 0 is the root. Every other node has no predecessor, if it is not reached, or else one with a
// lower number: reverse postorder will do. Nodes that are not reached are nobody's predecessor.
template <typename Graph>
concept OrderedGraph = requires(const Graph& graph, void (&visit)(Node)) {
  { graph.size() } -> std::convertible_to<uint32_t>;
  graph.for_each_predecessor(Node(), visit);
};

class DominatorTree {
 public:
  // O(edges log nodes) on any graph.
  template <OrderedGraph Graph>
  void build(const Graph& graph) {
    if (build_from_forward_edges(graph)) return;
    Digraph predecessors;
    for (Node node = 0; node < graph.size(); ++node) {
      predecessors.add_node();
      graph.for_each_predecessor(node, [&](Node from) { predecessors.add_edge(from); });
    }
    predecessors.finish();
    build_by_semidominators(predecessors);
  }

  // For a graph whose nodes are numbered in any order, with node 0 as the root. True if all edges
  // go to higher numbers but those that return to a dominator; it may be false even then.
  bool build_from_successors(const Digraph& graph);

  bool reaches(Node node) const { return nodes_[node].size != 0; }
  // kNoNode for the root, and for a node that is not reached.
  Node parent(Node node) const { return nodes_[node].parent; }
  // A node that is reached dominates itself. False if either is not reached.
  bool dominates(Node a, Node b) const { return preorder(b) - preorder(a) < subtree_size(a); }
  // Each subtree is numbered without a gap, and siblings keep their order.
  uint32_t preorder(Node node) const { return nodes_[node].preorder; }
  uint32_t subtree_size(Node node) const { return nodes_[node].size; }

 private:
  struct Entry {
    Node parent = kNoNode;
    uint32_t preorder = kNoNode;
    uint32_t size = 0;
  };

  struct Edge {
    Node from;
    Node to;
  };

  static constexpr int64_t kStepsPerEdge = 16;

  // The nearest node that dominates both, as far as the parents are known. It leaves `steps_left`
  // far below 0 if it takes more.
  Node meet(Node a, Node b, int64_t& steps_left) const {
    for (steps_left += kStepsPerEdge; a != b && steps_left >= 0; --steps_left) {
      Node& later = a > b ? a : b;
      later = nodes_[later].parent;
    }
    if (a != b) steps_left = INT32_MIN;
    return a;
  }

  // One round of Cooper, Harvey and Kennedy's iteration, which settles a reducible graph. False if
  // this one is not reducible, or makes the round take too long.
  template <OrderedGraph Graph>
  bool build_from_forward_edges(const Graph& graph) {
    Vec<Edge> back_edges;
    int64_t steps_left = kStepsPerEdge * graph.size();
    nodes_.assign(graph.size(), {});
    for (Node node = 1; node < graph.size() && steps_left >= 0; ++node) {
      Node parent = kNoNode;
      graph.for_each_predecessor(node, [&](Node from) {
        if (from >= node) return back_edges.push_back({from, node});
        parent = meet(parent == kNoNode ? from : parent, from, steps_left);
      });
      nodes_[node].parent = parent;
    }
    return steps_left >= 0 && confirm(back_edges);
  }

  // The same round for a graph that lists successors.
  bool build_in_one_sweep(const Digraph& graph);
  // Finishes the tree of the forward edges. False if these would change it.
  bool confirm(std::span<const Edge> back_edges);
  void build_by_semidominators(const Digraph& predecessors);
  void number_subtrees();

  Vec<Entry, 5> nodes_;
};

}  // namespace spur
