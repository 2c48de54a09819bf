#include "optimize/recipes.hpp"

#include "optimize/function_cleaner.hpp"
#include "optimize/observer.hpp"
#include "passes/control/inline.hpp"
#include "passes/memory/private_to_local.hpp"
#include "passes/module/dead_globals.hpp"

namespace spur {
namespace {

using namespace passes;

class InlineEverything final : public InlinePolicy {
 public:
  explicit InlineEverything(PassContext& context)
      : observer_(context.observer), cleaner_(context, {.unrolls = false}) {}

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

  FunctionCleaner cleaner(context, {});
  for (const ir::Function function : module.functions()) {
    if (function.entry()) changed |= cleaner.clean(function);
  }
  step("dead functions", [&] { return remove_dead_functions(module); });
  step("dead globals", [&] { return remove_dead_globals(module, context.settings); });
  return changed;
}

}  // namespace spur
