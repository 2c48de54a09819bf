// Each function gets a list of what it names. A callee's short list is copied into its callers', so
// that an entry point seldom has to follow more than a few calls.
#include "analysis/static_use.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"

namespace spur::ir {
namespace {

bool is_global_variable(Inst inst) {
  return inst.is(Op::Variable, Op::UntypedVariableKHR) && inst.is_global();
}

class UseGraph {
 public:
  explicit UseGraph(Module& module) : list_of_(module), seen_(module) {
    const CallGraph calls(module);
    for (const Function function : calls.bottom_up()) add(function);
  }

  std::vector<Inst> variables_of(Function root) {
    std::vector<Inst> variables;
    variables.reserve(lists_[list_of_[root]].size());
    seen_.clear();
    Vec<Inst> pending = {root};
    while (!pending.empty()) {
      const Inst node = pending.pop();
      if (!seen_.insert(node)) continue;
      if (is_global_variable(node)) {
        variables.push_back(node);
        // An initializer may be another variable.
        node.for_each_id([&](Inst operand) {
          if (is_global_variable(operand)) pending.push_back(operand);
        });
      } else if (list_of_[node] != 0) {
        const std::vector<Inst>& named = lists_[list_of_[node]];
        for (size_t i = named.size(); i-- > 0;) pending.push_back(named[i]);
      }
    }
    return variables;
  }

 private:
  // Copying a longer list into every caller would itself be quadratic.
  static constexpr size_t kMaxCopied = 64;

  void add(Function function) {
    Vec<Inst, 32> list;
    seen_.clear();
    const auto note = [&](Inst named) {
      if (seen_.insert(named)) list.push_back(named);
    };
    for_each_inst(function, [&](Inst inst) {
      if (inst.has(Trait::DebugInfo)) return;
      for (const Slot& slot : inst.slots()) {
        const Inst operand = inst.at(slot.user != 0 ? slot.value : 0);
        if (is_global_variable(operand)) note(operand);
        if (!operand.is(Op::Function)) continue;
        // In a cycle of calls, a callee may not have its list yet.
        const uint32_t callee = list_of_[operand];
        if (callee != 0 && lists_[callee].size() <= kMaxCopied) {
          std::ranges::for_each(lists_[callee], note);
        } else {
          note(operand);
        }
      }
    });
    list_of_.set(function, lists_.size());
    lists_.emplace_back(list.begin(), list.end());
  }

  SideTable<uint32_t> list_of_;
  // Variables, and functions whose own lists are not copied in. The first stands for none.
  std::vector<std::vector<Inst>> lists_{1};
  InstSet seen_;
};

}  // namespace

std::vector<EntryPointUses> variables_of_entry_points(Module& module) {
  UseGraph graph(module);
  std::vector<EntryPointUses> uses;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints))
    uses.push_back({entry_point, graph.variables_of(entry_point.function())});
  return uses;
}

}  // namespace spur::ir
