// The order of blocks, the predecessors of phis, and the rule that a definition dominates its uses.
#include "validate/flow/function_graph.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

class DominanceCheck {
 public:
  DominanceCheck(Module& module, const Function& function, const FunctionGraph& graph)
      : module_(module),
        function_(function),
        graph_(graph),
        predecessors_(graph.branches().reversed()),
        dominators_(graph.branches(), predecessors_) {}

  void run() {
    const bool has_phis = module_.contains(Op::Phi);
    if (has_phis) marks_.resize(graph_.size());
    for (Node node = 1; node < graph_.size(); ++node) {
      module_.attempt(RuleCategory::ControlFlow, [&] {
        check_order(node);
        if (has_phis) check_phis(node);
        if (overlap(function_.stages, kReconvergesMaximally)) check_reconvergence(node);
      });
    }
    for (uint32_t at = function_.distant_uses.begin; at < function_.distant_uses.end; ++at) {
      const DistantUse& use = module_.distant_uses[at];
      if (use.user->is(Op::Phi) || use.def->is(Op::Label)) continue;
      module_.attempt(RuleCategory::Id,
                      [&] { check_use(*use.user, *use.def, graph_.node_of(*use.user)); });
    }
  }

 private:
  void check_order(Node node) const {
    if (!dominators_.reaches(node)) return;
    const Node dominator = dominators_.parent(node);
    require(dominator < node, graph_.label(node), "must come after block {}, which dominates it",
            graph_.label(dominator));
  }

  void check_use(const Inst& user, const Inst& def, Node where) const {
    const Node home = graph_.node_of(def);
    require(home < graph_.size(), user, "uses {}, which belongs to another function", def);
    require(!dominators_.reaches(where) ||
                (dominators_.reaches(home) && dominators_.dominates(home, where)),
            user, "uses {}, whose definition does not dominate block {}", def, graph_.label(where));
  }

  // A predecessor is marked with the last instruction of this block that has accounted for it.
  void check_phis(Node node) {
    const Inst* previous = &graph_.label(node);
    const Inst* inst = previous + 1;
    uint32_t count = 0;
    for (const Node from : predecessors_.successors(node))
      count += std::exchange(marks_[from], previous->index) != previous->index;
    for (; inst->is(Op::Phi, Op::Line, Op::NoLine) || is_debug_info(inst->ext_set); ++inst) {
      if (!inst->is(Op::Phi)) continue;
      if (inst->is(Role::Faulty)) return;
      require(inst->operand_count() == 2 * count, *inst,
              "has {} incoming values, but its block has {} predecessors",
              inst->operand_count() / 2, count);
      for (Operand value = inst->operand(0); value; value = value.next().next()) {
        const Node from = graph_.node_of(*value.next());
        require(std::exchange(marks_[from], inst->index) == previous->index, value.next(),
                "is listed twice, or is not a predecessor");
        if (value->block != 0 && dominators_.reaches(node)) check_use(*inst, *value, from);
      }
      previous = inst;
    }
  }

  void check_reconvergence(Node node) {
    if (joins_.empty()) find_joins();
    const std::span<const Node> from = predecessors_.successors(node);
    require(joins_[node] || from.empty() || from.front() == from.back(), graph_.label(node),
            "under MaximallyReconvergesKHR, only loop headers, merge blocks, continue targets and "
            "cases can have "
            "several predecessors");
  }

  void find_joins() {
    joins_.resize(graph_.size());
    for (Node node = 1; node < graph_.size(); ++node) {
      const Inst& merge = graph_.merge_instruction(node);
      if (merge.is(Op::LoopMerge)) joins_[node] = joins_[graph_.node_of(merge.link(2))] = true;
      if (merge) joins_[graph_.node_of(merge.link(1))] = true;
      if (!graph_.terminator(node).is(Op::Switch)) continue;
      for (const Node target : graph_.branches().successors(node)) joins_[target] = true;
    }
  }

  Module& module_;
  const Function& function_;
  const FunctionGraph& graph_;
  const Digraph predecessors_;
  const Dominators dominators_;
  PerNode<uint32_t> marks_;
  PerNode<bool> joins_;
};

bool has_sound_branches(const Module& module, const Function& function) {
  for (uint32_t block = function.blocks.begin + 1; block < function.blocks.end; ++block) {
    const Inst* terminator = module.blocks[block].terminator;
    const Inst* merge = terminator - 1;
    if (terminator->is(Role::Faulty) ||
        (merge->is(Op::SelectionMerge, Op::LoopMerge) && merge->is(Role::Faulty)))
      return false;
  }
  return true;
}

void check_straight_line(Module& module, const Function& function) {
  for (uint32_t at = function.distant_uses.begin; at < function.distant_uses.end; ++at) {
    const DistantUse& use = module.distant_uses[at];
    module.attempt(RuleCategory::Id, [&] {
      require(use.def->block >= function.blocks.begin, *use.user,
              "uses {}, which belongs to another function", *use.def);
    });
  }
}

}  // namespace

FunctionGraph::FunctionGraph(const Module& module, const Function& function)
    : blocks_(&module.blocks[function.blocks.begin]), first_(function.blocks.begin) {
  branches_.add_node();
  branches_.add_edge(1);
  for (Node node = 1; node < function.blocks.end - first_; ++node) {
    branches_.add_node();
    for (const Inst* target : terminator(node).links_from(1)) {
      if (target->is(Op::Label)) branches_.add_edge(node_of(*target));
    }
  }
  branches_.finish();
}

void check_control_flow(Module& module) {
  for (const Function& function : module.functions) {
    if (function.blocks.end - function.blocks.begin <= 2) {
      check_straight_line(module, function);
    } else if (has_sound_branches(module, function)) {
      const FunctionGraph graph(module, function);
      DominanceCheck(module, function, graph).run();
      if (module.is_shader())
        module.attempt(RuleCategory::ControlFlow, [&] { check_structure(module, graph); });
    }
  }
}

}  // namespace spur::val
