#include "semantics/digraph.hpp"

#include <memory>
#include <utility>

namespace spur {

Digraph Digraph::reversed() const {
  Digraph result;
  result.starts_.resize(starts_.size());
  result.targets_.extend(targets_.size());
  for (const Node to : targets_) ++result.starts_[to];
  for (Node node = 1; node <= size(); ++node) result.starts_[node] += result.starts_[node - 1];
  for (Node from = size(); from-- > 0;) {
    for (const Node to : successors(from)) result.targets_[--result.starts_[to]] = from;
  }
  return result;
}

DepthFirstSearch::DepthFirstSearch(const Digraph& graph) : nodes_(graph.size()) {
  // A node is on the stack at most once, so nothing grows during the search.
  Vec<const Node*, 48> stack;
  stack.reserve(graph.size());
  preorder_.reserve(graph.size());
  postorder_.reserve(graph.size());
  Entry* const nodes = nodes_.data();
  Node* const preorder = preorder_.data();
  Node* const postorder = postorder_.data();
  const Node** resume = stack.data();
  uint32_t entered = 1;
  uint32_t left = 0;
  nodes[0].preorder = preorder[0] = 0;

  Node node = 0;
  for (const Node* next = graph.successors(0).data();;) {
    if (next != std::to_address(graph.successors(node).end())) {
      const Node target = *next++;
      if (nodes[target].preorder != kNoNode) continue;
      nodes[target].preorder = entered;
      nodes[target].parent = node;
      preorder[entered++] = node = target;
      *resume++ = std::exchange(next, graph.successors(node).data());
    } else {
      nodes[node].postorder = left;
      postorder[left++] = node;
      if (node == 0) break;
      node = nodes[node].parent;
      next = *--resume;
    }
  }
  preorder_.extend_within_capacity(entered);
  postorder_.extend_within_capacity(left);
}

}  // namespace spur
