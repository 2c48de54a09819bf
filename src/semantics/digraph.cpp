#include "semantics/digraph.hpp"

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
  struct Frame {
    Node node;
    uint32_t next;
  };
  Vec<Frame, 48> stack = {{0, 0}};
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

}  // namespace spur
