// A directed graph in two flat arrays.
#pragma once

#include "support/vec.hpp"

namespace spur {

using Node = uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;

class Digraph {
 public:
  // Nodes are added in order, each followed by its edges.
  void add_node() { starts_.push_back(targets_.size()); }
  void add_edge(Node to) { targets_.push_back(to); }
  void finish() { add_node(); }

  uint32_t size() const { return starts_.size() - 1; }
  std::span<const Node> successors(Node node) const {
    const uint32_t end = starts_[size_t{node} + 1];
    return {targets_.data() + starts_.data()[node], targets_.data() + end};
  }
  Digraph reversed() const;

 private:
  Vec<uint32_t, 48> starts_;
  Vec<Node, 96> targets_;
};

// A depth-first search from node 0.
class DepthFirstSearch {
 public:
  explicit DepthFirstSearch(const Digraph& graph);

  bool reaches(Node node) const { return nodes_[node].preorder != kNoNode; }
  // The nodes that are reached: each before, or after, all that the search came to from it.
  std::span<const Node> preorder() const { return preorder_; }
  std::span<const Node> postorder() const { return postorder_; }

  // These are for nodes that are reached.
  uint32_t preorder_of(Node node) const { return nodes_[node].preorder; }
  uint32_t postorder_of(Node node) const { return nodes_[node].postorder; }
  Node entered_from(Node node) const { return nodes_[node].parent; }
  // Whether the edge returns to a node that the search had not left yet.
  bool is_back_edge(Node from, Node to) const { return postorder_of(to) >= postorder_of(from); }

 private:
  struct Entry {
    uint32_t preorder = kNoNode;
    uint32_t postorder = 0;
    Node parent = 0;
  };

  Vec<Entry, 48> nodes_;
  Vec<Node, 48> preorder_;
  Vec<Node, 48> postorder_;
};

}  // namespace spur
