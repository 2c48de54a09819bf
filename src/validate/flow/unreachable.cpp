// The little structure that blocks must have even if no branch or merge leads to them.
#include "validate/flow/function_graph.hpp"

namespace spur::val {
namespace {

// A search of it begins at the blocks that nothing names, and then in the cycles that are left.
Digraph with_all_blocks_as_roots(const Digraph& structure) {
  const Digraph predecessors = structure.reversed();
  Digraph graph;
  graph.add_node();
  graph.add_edge(1);
  for (Node node = 1; node < structure.size(); ++node) {
    if (predecessors.successors(node).empty()) graph.add_edge(node);
  }
  for (Node node = 1; node < structure.size(); ++node) graph.add_edge(node);
  for (Node node = 1; node < structure.size(); ++node) {
    graph.add_node();
    for (const Node target : structure.successors(node)) graph.add_edge(target);
  }
  graph.finish();
  return graph;
}

void check_back_edges(const FunctionGraph& graph) {
  const DepthFirstSearch search(with_all_blocks_as_roots(graph.structure()));
  for (Node node = 1; node < graph.size(); ++node) {
    for (const Node target : graph.branches().successors(node)) {
      if (search.is_back_edge(node, target)) graph.require_loop_header(node, target);
    }
  }
}

}  // namespace

void check_unreachable_blocks(const FunctionGraph& graph) {
  const DominatorTree& dominators = graph.structural_dominators();
  bool may_have_cycle = false;
  for (Node node = 1; node < graph.size(); ++node) {
    if (dominators.reaches(node)) continue;
    const Inst& merge = graph.merge_instruction(node);
    require(!merge.is(Op::LoopMerge) || !dominators.reaches(graph.node_of(merge.link(2))),
            merge.operand(1), "is reachable, but its loop's header is not");
    for (const Node target : graph.structure().successors(node))
      may_have_cycle |= target <= node && !dominators.reaches(target);
  }
  if (may_have_cycle) check_back_edges(graph);
}

}  // namespace spur::val
