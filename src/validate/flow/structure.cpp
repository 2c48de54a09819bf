// Structured control flow. The structural dominator tree says which construct each block is in,
// and each branch is then judged from the constructs at its two ends alone.
#include <algorithm>

#include "validate/flow/function_graph.hpp"

namespace spur::val {
namespace {

class StructureCheck {
 public:
  StructureCheck(const Module& module, const FunctionGraph& graph)
      : module_(module),
        graph_(graph),
        search_(graph.structure()),
        dominators_(graph.structural_dominators()),
        blocks_(graph.size()) {}

  void run() {
    for (Node node = 1; node < graph_.size(); ++node) note_header(node);
    constructs_.push_back({});
    // In reverse postorder, without the root.
    const std::span<const Node> postorder = search_.postorder();
    const std::span<const Node> order = postorder.first(postorder.size() - 1);
    for (size_t at = order.size(); at-- > 0;) place(order[at]);
    for (size_t at = order.size(); at-- > 0;) check_branches(order[at]);
    for (size_t at = order.size(); at-- > 0;) {
      const Node node = order[at];
      const Construct& construct = constructs_[blocks_[node].inner];
      if (construct.header != node) continue;
      if (construct.kind == Kind::Loop)
        require(blocks_[node].back_edge != 0, label(node), "heads a loop that has no back edge");
      if (construct.kind == Kind::Switch) check_fall_through(node);
    }
    if (postorder.size() != graph_.size()) check_unreachable_blocks(graph_);
  }

 private:
  enum class Kind : uint8_t { Function, Selection, Switch, Case, Loop, Continue };

  struct Construct {
    Kind kind = Kind::Function;
    bool is_in_continue = false;  // Of any loop around it.
    Node header = 0;
    uint32_t depth = 0;
    Node loop = 0;       // The header of the innermost loop.
    Node breakable = 0;  // The header of the innermost loop or switch.
  };

  struct BlockFacts {
    Node merge = 0;
    Node continue_target = 0;
    Node merge_of = 0;
    Node case_of = 0;
    Node back_edge = 0;
    Node falls_to = 0;
    uint32_t outer = 0;  // The construct that it is in,
    uint32_t inner = 0;  // and the one that its branches begin in: its own, if it is a header.
    bool is_fallen_into = false;
    bool is_declared = false;  // Named by a merge instruction or a divergent branch so far.
  };

  const Inst& label(Node node) const { return graph_.label(node); }
  bool is_switch(Node node) const { return graph_.terminator(node).is(Op::Switch); }

  void note_header(Node header) {
    const Inst& inst = graph_.merge_instruction(header);
    if (!inst) return;
    BlockFacts& facts = blocks_[header];
    facts.merge = graph_.node_of(inst.link(1));
    if (inst.is(Op::LoopMerge)) facts.continue_target = graph_.node_of(inst.link(2));
    const Node other = std::exchange(blocks_[facts.merge].merge_of, header);
    require(other == 0, inst.operand(0), "is already the merge block of {}", label(other));
    if (!dominators_.reaches(header)) return;

    require(facts.merge != header && dominators_.dominates(header, facts.merge), inst.operand(0),
            "must be strictly dominated by its header");
    require(facts.continue_target == 0 || dominators_.dominates(header, facts.continue_target),
            inst.operand(1), "must be dominated by its loop's header");
    if (!is_switch(header)) return;
    for (const Node target : graph_.branches().successors(header)) {
      if (target == facts.merge) continue;
      require(target != header && dominators_.dominates(header, target), graph_.terminator(header),
              "must dominate its case {}", label(target));
      blocks_[target].case_of = header;
    }
  }

  uint32_t open(Kind kind, Node header, uint32_t parent) {
    Construct construct = constructs_[parent];
    construct.kind = kind;
    construct.header = header;
    if (kind == Kind::Loop) construct.loop = header;
    if (one_of(kind, Kind::Loop, Kind::Switch)) construct.breakable = header;
    if (kind == Kind::Continue) construct.is_in_continue = true;
    if (!one_of(kind, Kind::Case, Kind::Continue)) ++construct.depth;
    const uint32_t limit = module_.options.limits.control_flow_nesting;
    require(construct.depth <= limit, label(header),
            "nests control flow deeper than the limit of {}", limit);
    constructs_.push_back(construct);
    return constructs_.size() - 1;
  }

  void place(Node node) {
    BlockFacts& facts = blocks_[node];
    const BlockFacts& above = blocks_[dominators_.parent(node)];
    facts.outer = node == above.merge ? above.outer : above.inner;
    if (node == above.continue_target) facts.outer = open(Kind::Continue, node, facts.outer);
    if (facts.case_of != 0) facts.outer = open(Kind::Case, node, facts.outer);
    facts.inner = facts.outer;
    if (facts.merge == 0) return;
    const Kind kind = facts.continue_target != 0 ? Kind::Loop
                      : is_switch(node)          ? Kind::Switch
                                                 : Kind::Selection;
    facts.inner = open(kind, node, facts.outer);
  }

  void check_branches(Node node) {
    const Construct& construct = constructs_[blocks_[node].inner];
    const std::span<const Node> targets = graph_.branches().successors(node);
    require(!targets.empty() || !construct.is_in_continue, graph_.terminator(node),
            "ends a path in a continue construct, where every path must reach the back edge");
    for (const Node target : targets) {
      if (search_.is_back_edge(node, target)) check_back_edge(node, target);
    }
    for (const Node target : targets) {
      if (!search_.is_back_edge(node, target)) check_forward_edge(node, target, construct);
    }
    check_divergence(node, targets);
  }

  void check_back_edge(Node from, Node header) {
    const Inst& branch = graph_.terminator(from);
    BlockFacts& loop = blocks_[header];
    graph_.require_loop_header(from, header);
    const Node other = std::exchange(loop.back_edge, from);
    require(other == 0 || other == from, branch, "is a second back edge to {}, after that of {}",
            label(header), label(other));
    if (loop.continue_target == header) {
      require(from == header, branch,
              "is the back edge of a loop whose header is its continue target, so the loop must be "
              "one block");
    } else {
      require(blocks_[from].inner == blocks_[loop.continue_target].outer, branch,
              "is the back edge to {}, so it must end that loop's continue construct",
              label(header));
    }
    for (const Node target : graph_.branches().successors(from)) {
      require(target == header || target == loop.merge, branch,
              "is a back edge, so its other target must be the loop's merge block");
    }
  }

  void check_forward_edge(Node from, Node to, const Construct& construct) {
    const BlockFacts& target = blocks_[to];
    if (target.outer == blocks_[from].inner || (target.case_of == from && from != 0)) return;
    const Inst& branch = graph_.terminator(from);
    const BlockFacts& loop = blocks_[construct.loop];
    if (to == loop.merge) {
      const bool is_in_continue = loop.continue_target != construct.loop &&
                                  dominators_.dominates(loop.continue_target, from);
      return require(!is_in_continue || loop.back_edge == from, branch,
                     "leaves a continue construct, which only its back-edge block may do");
    }
    if (to == loop.continue_target || to == blocks_[construct.breakable].merge) return;
    if (construct.kind == Kind::Selection && to == blocks_[construct.header].merge) return;
    if (construct.kind == Kind::Case && target.case_of == construct.breakable)
      return note_fall_through(construct.header, to, branch);
    reject(branch,
           "branches to {}, which is neither in the same construct nor a structured exit from it",
           label(to));
  }

  // Without a merge instruction, all but one of a branch's targets must be known already.
  void check_divergence(Node node, std::span<const Node> targets) {
    const BlockFacts& facts = blocks_[node];
    blocks_[facts.merge].is_declared = blocks_[facts.continue_target].is_declared = true;
    const Inst& branch = graph_.terminator(node);
    if (branch.is(Op::Branch)) return;
    uint32_t undeclared = 0;
    for (const Node target : targets)
      undeclared += !std::exchange(blocks_[target].is_declared, true);
    require(graph_.merge_instruction(node).is(Op::SelectionMerge) ||
                (undeclared < 2 && !branch.is(Op::Switch)),
            branch, "must have an OpSelectionMerge before it");
  }

  void note_fall_through(Node from, Node to, const Inst& branch) {
    const Node earlier = std::exchange(blocks_[from].falls_to, to);
    if (earlier == to) return;
    require(earlier == 0, branch, "case {} falls through to both {} and {}", label(from),
            label(earlier), label(to));
    require(!std::exchange(blocks_[to].is_fallen_into, true), branch,
            "more than one case falls through to {}", label(to));
  }

  void check_fall_through(Node header) const {
    const std::span<const Node> targets = graph_.branches().successors(header);
    const Node otherwise = targets[0];
    const std::span<const Node> cases = targets.subspan(1);
    const bool is_default_listed = std::ranges::find(cases, otherwise) != cases.end();
    for (size_t at = 0; at < cases.size(); ++at) {
      const Node following = at + 1 < cases.size() ? cases[at + 1] : 0;
      if (following == cases[at] || blocks_[cases[at]].case_of != header) continue;
      Node next = blocks_[cases[at]].falls_to;
      if (next == otherwise && !is_default_listed) next = blocks_[otherwise].falls_to;
      require(next == 0 || next == following, graph_.terminator(header),
              "case {} falls through to {}, so it must be listed directly before it",
              label(cases[at]), label(next));
    }
  }

  const Module& module_;
  const FunctionGraph& graph_;
  const DepthFirstSearch search_;
  const DominatorTree& dominators_;
  PerNode<BlockFacts> blocks_;
  PerNode<Construct> constructs_;
};

}  // namespace

void check_structure(const Module& module, const FunctionGraph& graph) {
  StructureCheck(module, graph).run();
}

}  // namespace spur::val
