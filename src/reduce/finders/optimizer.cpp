// The optimizer's own passes as steps. They make the leaps that no run of small edits can, since
// they keep the module's meaning on the way.
#include "ir/writer.hpp"
#include "optimize/observer.hpp"
#include "optimize/run_pass.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

// In the order that they run in. A pass that only grows the module is paired with its clean-up.
constexpr std::string_view kSteps[][2] = {
    {"--strip-debug"},
    {"--strip-nonsemantic"},
    {"--freeze-spec-const", "--fold-spec-const-op-composite"},
    {"--inline-entry-points-exhaustive", "--eliminate-dead-functions"},
    {"--private-to-local", "--ssa-rewrite"},
    {"--scalar-replacement", "--ssa-rewrite"},
    {"--ssa-rewrite"},
    {"--combine-access-chains"},
    {"--simplify-instructions"},
    {"--ccp", "--eliminate-dead-branches"},
    {"--redundancy-elimination"},
    {"--if-conversion"},
    {"--eliminate-dead-code-aggressive"},
    {"--remove-duplicates", "--unify-const"},
    {"--remove-unused-interface-variables"},
    {"-Os"},
};

void run_flag(ir::Module& module, std::string_view flag) {
  StepObserver observer(false, UINT32_MAX);
  observer.verify_only_if_sound(module);
  PassContext context{module, {}, {}, observer};
  module.edited |= run_pass(*find_pass(flag), context);
}

}  // namespace

void find_optimizer_steps(Search& search) {
  if (search.has_target()) return;
  search.bench.discard_unless_smaller();
  search.bench.restore_group_targets();
  for (size_t i = std::size(kSteps); i-- > 0;) {
    search.offer([&module = search.bench.module(), i] {
      for (const std::string_view flag : kSteps[i]) {
        if (!flag.empty()) run_flag(module, flag);
      }
    });
  }
}

void find_id_compaction(Search& search) {
  if (!search.has_target()) search.offer([&module = search.bench.module()] { forget_ids(module); });
}

}  // namespace spur::reduction
