#include "optimize/recipes.hpp"

#include "analysis/call_graph.hpp"
#include "optimize/function_cleaner.hpp"
#include "optimize/observer.hpp"
#include "passes/control/inline.hpp"
#include "passes/memory/private_to_local.hpp"
#include "passes/memory/unread_globals.hpp"
#include "passes/module/dead_globals.hpp"

namespace spur {
namespace {

using namespace passes;

class InlineEverything final : public InlinePolicy {
 public:
  explicit InlineEverything(PassContext& context)
      : observer_(context.observer), cleaner_(context, {.unrolls = false}) {}

  // Kernel front ends export each kernel and make its entry point a mere call. The body must stay,
  // so inlining it would double the module and gain nothing.
  bool wants(ir::Call call) override {
    const bool only_forwards = call.block() == call.block().function().entry() &&
                               !call.previous() && call.next().is(Op::Return);
    return call.module().features.is_structured() || !only_forwards ||
           !ir::is_exported(call.callee());
  }

  void prepare_for_copying(ir::Function callee) override {
    observer_.finished("inline");
    cleaner_.clean(callee);
  }

 private:
  StepObserver& observer_;
  FunctionCleaner cleaner_;
};

}  // namespace

bool optimize_for_speed(PassContext& context) {
  ir::Module& module = context.module;
  bool changed = false;
  const auto step = [&](std::string_view name, auto&& work) {
    changed |= context.observer.step(name, module, work);
  };
  step("dead functions", [&] { return remove_dead_functions(module); });
  if (module.may_contain(Op::FunctionCall)) {
    InlineEverything policy(context);
    step("inline", [&] { return inline_calls(module, policy); });
    step("dead functions", [&] { return remove_dead_functions(module); });
  }
  step("private to local", [&] { return localize_private_variables(module, context.settings); });

  step("unread globals", [&] { return remove_stores_to_unread_globals(module); });

  FunctionCleaner cleaner(context, {});
  for (const ir::Function function : module.functions()) {
    if (function.entry()) changed |= cleaner.clean(function);
  }
  step("dead functions", [&] { return remove_dead_functions(module); });
  step("dead globals", [&] { return remove_dead_globals(module, context.settings); });
  return changed;
}

}  // namespace spur
