// A function's blocks as a directed graph, and its dominator tree. Node 0 is the parameters'
// pseudo-block, and the root.
#pragma once

#include "support/vec.hpp"

namespace spur::val {

using Node = uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;

template <typename T>
using PerNode = Vec<T, 48>;

class Graph {
 public:
  // Nodes are added in order, each followed by its edges.
  void add_node() { starts_.push_back(targets_.size()); }
  void add_edge(Node to) { targets_.push_back(to); }
  void finish() { add_node(); }

  uint32_t size() const { return starts_.size() - 1; }
  std::span<const Node> successors(Node node) const {
    return {targets_.data() + starts_[node], targets_.data() + starts_[node + 1]};
  }
  Graph reversed() const;

 private:
  PerNode<uint32_t> starts_;
  Vec<Node, 96> targets_;
};

// Lengauer and Tarjan's algorithm, with path compression: O(edges log nodes).
class Dominators {
 public:
  Dominators(const Graph& graph, const Graph& reversed);

  bool reaches(Node node) const { return nodes_[node].preorder != kNoNode; }
  // For a node that is reached, other than the root.
  Node parent(Node node) const { return nodes_[node].parent; }
  // For nodes that are reached. A node dominates itself.
  bool dominates(Node a, Node b) const {
    return nodes_[b].enter - nodes_[a].enter < nodes_[a].size;
  }
  // Whether the edge returns to a node that the depth-first search had not left yet.
  bool is_back_edge(Node from, Node to) const {
    return nodes_[to].postorder >= nodes_[from].postorder;
  }
  // The nodes that are reached, each after all that it leads to, but for back edges.
  std::span<const Node> postorder() const { return postorder_; }

 private:
  struct Entry {
    uint32_t preorder = kNoNode;
    uint32_t postorder = 0;
    Node parent = 0;
    uint32_t enter = 0;  // Its subtree is numbered from here.
    uint32_t size = 1;
  };

  void search(const Graph& graph);
  void find_parents(const Graph& reversed);
  void number_tree();

  PerNode<Entry> nodes_;
  PerNode<Node> preorder_;
  PerNode<Node> postorder_;
};

}  // namespace spur::val
