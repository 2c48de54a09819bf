#include "passes/memory/private_to_local.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/cfg.hpp"
#include "edit/interface.hpp"
#include "edit/pointers.hpp"
#include "ir/debug_info.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class Localizer {
 public:
  Localizer(Module& module, const PassSettings& settings)
      : module_(module), settings_(settings), runs_(module), local_in_(module) {}

  bool run(std::span<const Variable> variables) {
    count_runs();
    InstSet moved(module_);
    Vec<Variable> doomed;
    for (const Variable variable : variables) {
      if (!can_localize(variable)) continue;
      localize(variable);
      moved.insert(variable);
      doomed.push_back(variable);
    }
    if (doomed.empty()) return false;
    remove_from_interfaces(module_, [&](Inst variable) { return moved.contains(variable); });
    for (const Variable variable : doomed) variable.erase();
    return true;
  }

 private:
  enum class Runs : uint8_t { Often, Once, OnceAsEntryPoint };

  void count_runs() {
    for (const auto entry_point : module_.section<EntryPoint>(Section::EntryPoints)) {
      const Function function = entry_point.function();
      bool is_called = is_exported(function);
      for (const Use use : function.uses()) is_called |= !use.user().is_global();
      if (is_called || runs_[function] != Runs::Often || !function.entry()) continue;
      runs_.set(function, Runs::OnceAsEntryPoint);
      if (module_.may_contain(Op::FunctionCall)) find_single_calls(function);
    }
  }

  void find_single_calls(Function root) {
    Vec<Function> callers = {root};
    while (!callers.empty()) {
      const Function caller = callers.pop();
      for_each_inst(caller, [&](Inst inst) {
        const auto call = inst.as<Call>();
        if (!call || !call.callee().entry() || !call.callee().has_one_use() ||
            is_exported(call.callee()) || may_repeat(call.block()))
          return;
        runs_.set(call.callee(), Runs::Once);
        callers.push_back(call.callee());
      });
    }
  }

  bool may_repeat(Block block) const {
    const Cfg& cfg = Cfg::of(block.function());
    if (!module_.features.is_structured()) return cfg.has_cycles();
    return block.is_loop_header() || cfg.loop(block);
  }

  bool can_localize(Variable variable) const {
    if (variable.has(Trait::Linkage, Trait::BuiltIn)) return false;
    Function first;
    for (const Use use : variable.uses()) {
      if (use.user().is(Op::EntryPoint) && !settings_.preserve_interface) continue;
      if (use.user().is_global()) return false;
      const Function user = use.user().block().function();
      if (!first) first = user;
      const bool are_separate =
          runs_[user] == Runs::OnceAsEntryPoint && runs_[first] == runs_[user];
      if (runs_[user] == Runs::Often || (user != first && !are_separate)) return false;
    }
    // These do not care about the pointer's storage class.
    return first && all_accesses(variable, [](Use use) {
             return is_store_target(use) || use.user().is(Op::Load, Op::CopyMemory, Op::EntryPoint,
                                                          Op::GlslModf, Op::GlslFrexp);
           });
  }

  void localize(Variable variable) {
    local_in_.clear();
    Vec<Variable> locals;
    for (const Use use : variable.uses()) {
      if (use.user().is_global()) continue;
      const Function function = use.user().block().function();
      if (!local_in_[function]) {
        locals.push_back(add_variable(function, variable.value_type()));
        local_in_.set(function, locals.back());
      }
      use.set(local_in_[function]);
    }
    for (const Variable local : locals) {
      if (variable.initializer()) local.append_operand(variable.initializer());
      module_.copy_decorations(variable, local);
      module_.copy_name(variable, local);
      declare_localized(variable, local);
      propagate_storage_class(local);
    }
  }

  Module& module_;
  const PassSettings& settings_;
  SideTable<Runs> runs_;
  SideTable<Variable> local_in_;
};

}  // namespace

bool localize_private_variables(Module& module, const PassSettings& settings) {
  if (!module.may_point_to(StorageClass::Private)) return false;
  Vec<Variable> variables;
  for (const auto variable : module.section<Variable>(Section::Globals)) {
    if (variable.storage() == StorageClass::Private && variable.value_type())
      variables.push_back(variable);
  }
  return !variables.empty() && Localizer(module, settings).run(variables);
}

}  // namespace spur::passes
