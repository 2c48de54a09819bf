// The dominators of a function's blocks. Node 0 is the parameters' pseudo-block, and the root.
#pragma once

#include "semantics/dominance.hpp"

namespace spur::val {

template <typename T>
using PerNode = Vec<T, 48>;

class Dominators : public DepthFirstSearch {
 public:
  Dominators(const Digraph& graph, const Digraph& reversed) : DepthFirstSearch(graph) {
    tree_.build(InReversePostorder{*this, reversed});
  }

  // For a node that is reached, other than the root.
  Node parent(Node node) const { return node_at(tree_.parent(rank_of(node))); }
  // For nodes that are reached. A node dominates itself.
  bool dominates(Node a, Node b) const { return tree_.dominates(rank_of(a), rank_of(b)); }

 private:
  struct InReversePostorder {
    uint32_t size() const { return order.reached_count(); }
    template <typename Visit>
    void for_each_predecessor(uint32_t rank, Visit&& visit) const {
      // Last first keeps a long chain of exits to one block cheap.
      const std::span<const Node> sources = reversed.successors(order.node_at(rank));
      for (size_t i = sources.size(); i-- > 0;) {
        if (order.reaches(sources[i])) visit(order.rank_of(sources[i]));
      }
    }

    const Dominators& order;
    const Digraph& reversed;
  };

  uint32_t reached_count() const { return static_cast<uint32_t>(postorder().size()); }
  uint32_t rank_of(Node node) const { return reached_count() - 1 - postorder_of(node); }
  Node node_at(uint32_t rank) const { return postorder()[reached_count() - 1 - rank]; }

  DominatorTree tree_;
};

}  // namespace spur::val
