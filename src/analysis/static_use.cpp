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
  explicit UseGraph(Module& module) : module_(module), list_of_(module), seen_(module) {
    for (const Section section : {Section::Globals, Section::Functions}) {
      for (const Inst global : module.section(section)) {
        if (global.is(Op::Variable, Op::UntypedVariableKHR, Op::Function)) note_users_of(global);
      }
    }
    if (!module.may_contain(Op::FunctionCall)) return;
    const CallGraph calls(module);
    for (const Function function : calls.bottom_up()) copy_short_lists_into(function);
  }

  std::vector<Inst> variables_of(Function root) {
    Vec<Inst, 32> variables;
    seen_.clear();
    Vec<Inst, 32> pending = {root};
    while (!pending.empty()) {
      const Inst node = pending.pop();
      if (!seen_.insert(node)) continue;
      for_each_in(list_of_[node], [&](Inst named) { pending.push_back(named); });
      if (!is_global_variable(node)) continue;
      variables.push_back(node);
      // An initializer may be another variable.
      node.for_each_id([&](Inst operand) {
        if (is_global_variable(operand)) pending.push_back(operand);
      });
    }
    std::ranges::sort(variables, {}, &Inst::handle);
    return {variables.begin(), variables.end()};
  }

 private:
  // Copying a longer list into every caller would itself be quadratic.
  static constexpr uint32_t kMaxCopied = 64;

  // A variable, or a function whose own list is not copied in.
  struct Entry {
    Handle named;
    uint32_t previous;
    uint32_t length;  // Of the list up to here.
  };

  void add(Function function, Inst named) {
    const uint32_t previous = list_of_[function];
    list_of_.set(function, entries_.size());
    entries_.push_back({named.handle(), previous, entries_[previous].length + 1});
  }

  // Latest first.
  template <typename Visit>
  void for_each_in(uint32_t list, Visit&& visit) {
    for (; list != 0; list = entries_[list].previous) visit(module_.at(entries_[list].named));
  }

  void note_users_of(Inst global) {
    for (const Use use : global.uses()) {
      if (use.user().is_global()) continue;
      const Function function = use.user().block().function();
      if (entries_[list_of_[function]].named != global.handle()) add(function, global);
    }
  }

  void copy_short_lists_into(Function function) {
    const uint32_t own = list_of_[function];
    list_of_.set(function, 0);
    seen_.clear();
    const auto note = [&](Inst named) {
      if (seen_.insert(named)) add(function, named);
    };
    for_each_in(own, [&](Inst named) {
      const bool is_copied = named.is(Op::Function) && named != function &&
                             entries_[list_of_[named]].length <= kMaxCopied;
      is_copied ? for_each_in(list_of_[named], note) : note(named);
    });
  }

  Module& module_;
  SideTable<uint32_t> list_of_;
  Vec<Entry, 64> entries_ = {Entry{}};  // The first ends every list.
  InstSet seen_;
};

// The usual module after inlining: one function, and no variable that another's initializer names.
std::optional<EntryPointUses> uses_of_only_function(Module& module) {
  const auto entry_point = (*module.section(Section::EntryPoints).begin()).as<EntryPoint>();
  if (!entry_point || entry_point.next() || entry_point.function().previous() ||
      entry_point.function().next())
    return std::nullopt;
  Vec<Inst, 32> variables;
  for (const Inst global : module.globals()) {
    if (!is_global_variable(global)) continue;
    if (is_global_variable(AnyVariable(global).initializer())) return std::nullopt;
    for (const Use use : global.uses()) {
      if (use.user().is_global()) continue;
      variables.push_back(global);
      break;
    }
  }
  std::ranges::sort(variables, {}, &Inst::handle);
  return EntryPointUses{entry_point, {variables.begin(), variables.end()}};
}

}  // namespace

std::vector<EntryPointUses> variables_of_entry_points(Module& module) {
  std::vector<EntryPointUses> uses;
  if (std::optional<EntryPointUses> only = uses_of_only_function(module)) {
    uses.push_back(std::move(*only));
    return uses;
  }
  UseGraph graph(module);
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints))
    uses.push_back({entry_point, graph.variables_of(entry_point.function())});
  return uses;
}

}  // namespace spur::ir
