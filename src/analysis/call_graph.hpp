// Which functions a module can run, and in what order to work on them.
#pragma once

#include <map>

#include "ir/ops.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// A snapshot: it does not follow edits.
class CallGraph {
 public:
  // Starts from the functions that are visible from outside.
  explicit CallGraph(Module& module);
  // Starts from these, of which there is at least one.
  explicit CallGraph(std::span<const Function> roots);

  // The reachable functions that have a body, callees before their callers.
  std::span<const Function> bottom_up() const { return bottom_up_; }
  bool is_reachable(Function function) const { return state_[function] != State::Unseen; }
  // True for at least one function of every cycle of calls.
  bool closes_cycle(Function function) const { return closes_cycle_.contains(function); }

 private:
  enum class State : uint8_t { Unseen, Open, Done };

  struct Edge {
    Handle caller;
    Handle call;
    Handle callee;
    auto operator<=>(const Edge&) const = default;
  };

  static Vec<Edge> edges_of(Module& module);
  void search(Function root, std::span<const Edge> edges);

  SideTable<State> state_;
  InstSet closes_cycle_;
  Vec<Function> bottom_up_;
};

uint64_t count_calls(Function callee);
bool is_exported(Inst value);
bool is_entry_point(Function function);
// An entry point, an export, or named by a global such as a function pointer.
bool is_externally_visible(Function function);

std::map<ExecutionModel, Vec<Function>> entry_functions_by_model(Module& module);

template <typename Visit>
void for_each_inst(Function function, Visit&& visit) {
  for (const Block block : function.blocks()) {
    for (const Inst inst : block.insts()) visit(inst);
  }
}

// Counts instructions. Debug information is left out, since it must not change the code.
uint64_t code_size(Function function);
uint64_t code_size(Module& module);

// Runs `step` on every reachable function with a body. True if any step returned true.
template <typename Step>
bool for_each_live_function(Module& module, Step&& step) {
  const CallGraph calls(module);
  bool changed = false;
  for (const Function function : calls.bottom_up()) changed |= step(function);
  return changed;
}

// Runs `step` on every instruction of those functions. True if any step returned true.
template <typename Step>
bool rewrite_each_inst(Module& module, Step&& step) {
  return for_each_live_function(module, [&](Function function) {
    bool changed = false;
    for_each_inst(function, [&](Inst inst) { changed |= step(inst); });
    return changed;
  });
}

}  // namespace spur::ir
