#include "analysis/call_graph.hpp"

#include <algorithm>

namespace spur::ir {

uint64_t count_calls(Function callee) {
  uint64_t calls = 0;
  for (const Use use : callee.uses()) calls += use.user().is(Op::FunctionCall) ? 1 : 0;
  return calls;
}

bool is_exported(Inst value) {
  if (!value.has(Trait::Linkage)) return false;
  const Inst linkage = value.decoration(Decoration::LinkageAttributes);
  return !linkage || linkage.word(linkage.operand_count() - 1) != raw(LinkageType::Import);
}

bool is_entry_point(Function function) {
  for (const Use use : function.uses()) {
    if (use.user().is(Op::EntryPoint, Op::ConditionalEntryPointINTEL)) return true;
  }
  return false;
}

bool is_externally_visible(Function function) {
  for (const Use use : function.uses()) {
    if (use.user().is_global()) return true;
  }
  return is_exported(function);
}

std::map<ExecutionModel, Vec<Function>> entry_functions_by_model(Module& module) {
  std::map<ExecutionModel, Vec<Function>> functions;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints))
    functions[entry_point.model()].push_back(entry_point.function());
  return functions;
}

uint64_t code_size(Function function) {
  uint64_t size = 0;
  for_each_inst(function, [&](Inst inst) { size += inst.has(Trait::DebugInfo) ? 0 : 1; });
  return size;
}

uint64_t code_size(Module& module) {
  uint64_t size = 0;
  for (const Function function : module.functions()) size += code_size(function);
  return size;
}

CallGraph::CallGraph(Module& module) : state_(module), closes_cycle_(module) {
  const Vec<Edge> edges = edges_of(module);
  for (const Function function : module.functions()) {
    if (is_externally_visible(function)) search(function, edges);
  }
}

CallGraph::CallGraph(std::span<const Function> roots)
    : state_(roots[0].module()), closes_cycle_(roots[0].module()) {
  const Vec<Edge> edges = edges_of(roots[0].module());
  for (const Function root : roots) search(root, edges);
}

// Besides calls, enqueues and some cooperative operations name functions. All are convergent.
Vec<CallGraph::Edge> CallGraph::edges_of(Module& module) {
  Vec<Edge> edges;
  for (const Function callee : module.functions()) {
    for (const Use use : callee.uses()) {
      const Inst user = use.user();
      if (!user.is_global() && effects(user.op()).has(Effect::Convergent))
        edges.push_back({user.block().function().handle(), user.handle(), callee.handle()});
    }
  }
  std::ranges::sort(edges);
  return edges;
}

void CallGraph::search(Function root, std::span<const Edge> edges) {
  struct Step {
    Function function;
    bool is_exit;
  };
  Vec<Step> stack = {{root, false}};
  const auto visit_callee = [&](Function callee) {
    if (state_[callee] == State::Open) closes_cycle_.insert(callee);
    if (state_[callee] == State::Unseen) stack.push_back({callee, false});
  };
  while (!stack.empty()) {
    const auto [function, is_exit] = stack.pop();
    if (is_exit) {
      state_.set(function, State::Done);
      if (function.entry()) bottom_up_.push_back(function);
    } else if (state_[function] == State::Unseen) {
      state_.set(function, State::Open);
      stack.push_back({function, true});
      for (auto edge = std::ranges::lower_bound(edges, function.handle(), {}, &Edge::caller);
           edge != edges.end() && edge->caller == function.handle(); ++edge)
        visit_callee(Function(root.at(edge->callee)));
    }
  }
}

}  // namespace spur::ir
