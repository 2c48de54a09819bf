// The blocks of one function whose branches are known to be well-formed.
#pragma once

#include "semantics/dominance.hpp"
#include "validate/module.hpp"

namespace spur::val {

template <typename T>
using PerNode = Vec<T, 48>;

// Node 0 is the parameters' pseudo-block, and the root.
class FunctionGraph {
 public:
  FunctionGraph(const Module& module, const Function& function);

  const Digraph& branches() const { return branches_; }
  // The branches, and an edge from each header to its merge block and its continue target.
  const Digraph& structure() const { return structure_; }
  const DominatorTree& structural_dominators() const { return structural_dominators_; }
  // If so, each block comes after those that dominate it, also by the branches alone.
  bool is_known_to_be_in_order() const { return is_known_to_be_in_order_; }
  uint32_t size() const { return branches_.size(); }
  Node node_of(const Inst& local) const { return local.block - first_; }
  const Inst& label(Node node) const { return *blocks_[node].label; }
  const Inst& terminator(Node node) const { return *blocks_[node].terminator; }
  // The block's OpSelectionMerge or OpLoopMerge, or kNothing.
  const Inst& merge_instruction(Node node) const {
    if (node == 0) return kNothing;
    const Inst& inst = *(blocks_[node].terminator - 1);
    return inst.is(Op::SelectionMerge, Op::LoopMerge) ? inst : kNothing;
  }
  // For the two ends of a back edge.
  void require_loop_header(Node from, Node to) const {
    require(merge_instruction(to).is(Op::LoopMerge), terminator(from),
            "branches back to {}, which is not a loop header", label(to));
  }

 private:
  const Block* blocks_;
  uint32_t first_;
  Digraph branches_;
  Digraph structure_;
  DominatorTree structural_dominators_;
  bool is_known_to_be_in_order_;
};

// The rules of structured control flow.
void check_structure(const Module& module, const FunctionGraph& graph);
void check_unreachable_blocks(const FunctionGraph& graph);

}  // namespace spur::val
