// The order of blocks, the predecessors of phis, and the rule that a definition dominates its uses.
#include "validate/flow/function_graph.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

class DominanceCheck {
 public:
  DominanceCheck(Module& module, const Function& function, const FunctionGraph& graph)
      : module_(module), function_(function), graph_(graph) {}

  void run() {
    const bool has_phis = module_.contains(Op::Phi);
    const bool reconverges = overlap(function_.stages, kReconvergesMaximally);
    if (has_phis || reconverges || !graph_.is_known_to_be_in_order()) {
      for (Node node = 1; node < graph_.size(); ++node) {
        module_.attempt(RuleCategory::ControlFlow, [&] {
          if (!graph_.is_known_to_be_in_order()) check_order(node);
          if (has_phis && may_be_among_phis(*(&graph_.label(node) + 1))) check_phis(node);
          if (reconverges) check_reconvergence(node);
        });
      }
    }
    for (uint32_t at = function_.distant_uses.begin; at < function_.distant_uses.end; ++at) {
      const DistantUse& use = module_.distant_uses[at];
      const Node where = graph_.node_of(*use.user);
      if (use.def->is(Op::Label) || is_surely_available(*use.def, where)) continue;
      module_.attempt(RuleCategory::Id, [&] { check_use(*use.user, *use.def, where); });
    }
  }

 private:
  // By the branches alone. Few functions need it.
  const DominatorTree& dominators() {
    if (!dominators_) dominators_.emplace().build_from_successors(graph_.branches());
    return *dominators_;
  }

  std::span<const Node> predecessors(Node node) {
    if (marks_.empty()) {
      predecessors_ = graph_.branches().reversed();
      marks_.resize(graph_.size());
    }
    return predecessors_.successors(node);
  }

  // The structure has more paths than the branches, so what dominates in it does so anyway.
  bool is_surely_available(const Inst& def, Node where) const {
    const Node home = graph_.node_of(def);
    return home < graph_.size() && graph_.structural_dominators().dominates(home, where);
  }

  void check_order(Node node) {
    if (!dominators().reaches(node)) return;
    const Node dominator = dominators().parent(node);
    require(dominator < node, graph_.label(node), "must come after block {}, which dominates it",
            graph_.label(dominator));
  }

  void check_use(const Inst& user, const Inst& def, Node where) {
    const Node home = graph_.node_of(def);
    require(home < graph_.size(), user, "uses {}, which belongs to another function", def);
    require(!dominators().reaches(where) || dominators().dominates(home, where), user,
            "uses {}, whose definition does not dominate block {}", def, graph_.label(where));
  }

  static bool may_be_among_phis(const Inst& inst) {
    return inst.is(Op::Phi, Op::Line, Op::NoLine) || is_debug_info(inst.ext_set);
  }

  // A predecessor is marked with the last instruction of this block that has accounted for it.
  void check_phis(Node node) {
    const Inst* previous = &graph_.label(node);
    const Inst* inst = previous + 1;
    uint32_t count = 0;
    for (const Node from : predecessors(node))
      count += std::exchange(marks_[from], previous->index) != previous->index;
    for (; may_be_among_phis(*inst); ++inst) {
      if (!inst->is(Op::Phi)) continue;
      if (inst->is(Role::Faulty)) return;
      require(inst->operand_count() == 2 * count, *inst,
              "has {} incoming values, but its block has {} predecessors",
              inst->operand_count() / 2, count);
      for (Operand value = inst->operand(0); value; value = value.next().next()) {
        const Node from = graph_.node_of(*value.next());
        require(std::exchange(marks_[from], inst->index) == previous->index, value.next(),
                "is listed twice, or is not a predecessor");
        if (value->block != 0 && !is_surely_available(*value, from) && dominators().reaches(node))
          check_use(*inst, *value, from);
      }
      previous = inst;
    }
  }

  void check_reconvergence(Node node) {
    if (joins_.empty()) find_joins();
    const std::span<const Node> from = predecessors(node);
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
  std::optional<DominatorTree> dominators_;
  Digraph predecessors_;  // Made together with the marks.
  PerNode<uint32_t> marks_;
  PerNode<bool> joins_;
};

bool has_sound_branches(const Module& module, const Function& function) {
  if (module.findings.empty()) return true;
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
  const auto add_node = [this] {
    branches_.add_node();
    structure_.add_node();
  };
  const auto add_branch = [this](Node to) {
    branches_.add_edge(to);
    structure_.add_edge(to);
  };
  add_node();
  add_branch(1);
  for (Node node = 1; node < function.blocks.end - first_; ++node) {
    add_node();
    const Inst& merge = merge_instruction(node);
    if (merge) structure_.add_edge(node_of(merge.link(1)));
    if (merge.is(Op::LoopMerge)) structure_.add_edge(node_of(merge.link(2)));
    for (const Inst* target : terminator(node).links_from(1)) {
      if (target->is(Op::Label)) add_branch(node_of(*target));
    }
  }
  branches_.finish();
  structure_.finish();
  is_known_to_be_in_order_ = structural_dominators_.build_from_successors(structure_);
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
