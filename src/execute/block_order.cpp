#include "execute/block_order.hpp"

#include <unordered_map>

#include "semantics/digraph.hpp"
#include "semantics/effects.hpp"

namespace spur::execute {

using binary::InstView;

const InstView* Block::merge() const {
  for (size_t i = insts.size() - 1; i-- > 1;) {
    if (one_of(insts[i].op(), Op::LoopMerge, Op::SelectionMerge)) return &insts[i];
    if (!one_of(insts[i].op(), Op::Line, Op::NoLine, Op::ExtInst)) break;
  }
  return nullptr;
}

std::vector<uint32_t> targets_of(const binary::View& view, const InstView& terminator) {
  std::vector<uint32_t> labels;
  for (uint32_t at = 1; at < terminator.word_count(); ++at) {
    const uint32_t word = terminator.word(at);
    if (is_id(view.kinds(terminator)[at]) && view.definition(word)->op() == Op::Label)
      labels.push_back(word);
  }
  return labels;
}

std::vector<Block> ordered_blocks(const binary::View& view, const InstView& function) {
  std::vector<Block> blocks;
  std::unordered_map<uint32_t, Node> node_of;
  const InstView* label = nullptr;
  for (const InstView* inst = &function; inst->op() != Op::FunctionEnd; ++inst) {
    if (inst->op() == Op::Label) label = inst;
    if (!is_terminator(inst->op())) continue;
    node_of[label->result_id()] = static_cast<Node>(blocks.size());
    blocks.push_back({{label, inst + 1}});
  }
  if (blocks.empty()) return blocks;

  // What the search leaves first comes last.
  Digraph graph;
  for (const Block& block : blocks) {
    graph.add_node();
    if (const InstView* merge = block.merge()) {
      for (const uint32_t declared : targets_of(view, *merge)) graph.add_edge(node_of[declared]);
    }
    const std::vector<uint32_t> targets = targets_of(view, block.terminator());
    for (size_t i = targets.size(); i-- > 0;) graph.add_edge(node_of[targets[i]]);
  }
  graph.finish();
  const DepthFirstSearch search(graph);
  std::vector<Block> ordered;
  for (size_t i = search.postorder().size(); i-- > 0;)
    ordered.push_back(blocks[search.postorder()[i]]);
  return ordered;
}

}  // namespace spur::execute
