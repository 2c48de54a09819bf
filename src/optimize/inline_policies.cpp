#include "optimize/inline_policies.hpp"

#include "analysis/call_graph.hpp"
#include "optimize/observer.hpp"
#include "optimize/size_estimates.hpp"
#include "passes/memory/value_parameters.hpp"

namespace spur {

using namespace ir;

CleaningInlinePolicy::CleaningInlinePolicy(PassContext& context, CleanerPolicy policy)
    : observer_(context.observer),
      cleaner_(context, policy),
      allows_illegal_phis_(policy.merges_returned_resources) {}

void CleaningInlinePolicy::prepare_for_copying(Function callee) {
  observer_.finished("inline");
  cleaned_ |= cleaner_.clean(callee);
}

// Where all the copies together are small, it is quicker to let the caller's cleaning fold them.
void InlineEverything::prepare_for_copying(Function callee) {
  constexpr uint64_t kManyInstructions = 1 << 12;
  const bool specializes = callee.module().features.is_structured() &&
                           code_size(callee) * count_calls(callee) >= kManyInstructions;
  if (specializes) note_cleaning(passes::pass_own_parameters_by_value(callee));
  CleaningInlinePolicy::prepare_for_copying(callee);
  if (specializes) specializers_[callee.handle()] = nullptr;
}

passes::CalleePart InlineEverything::specialize(Call call) {
  const auto found = specializers_.find(call.callee().handle());
  if (found == specializers_.end()) return {};
  if (!found->second) found->second = std::make_unique<passes::ModeTree>(call.callee(), folder_);
  return found->second->specialize(call);
}

void InlineEverything::forget(Function callee) {
  const auto entry = specializers_.extract(callee.handle());
  if (entry && entry.mapped()) entry.mapped()->discard();
}

// Kernel front ends export most bodies. Those must stay, and are not worth cleaning twice.
bool InlineWhereSmaller::wants(Call call) {
  return call.module().features.is_structured() || !is_exported(call.callee());
}

void InlineWhereSmaller::prepare_for_copying(Function callee) {
  CleaningInlinePolicy::prepare_for_copying(callee);
  // A variable, a store and a load in the caller.
  constexpr uint64_t kPointerArgumentWords = 8;
  const uint64_t body = copied_words(callee);
  const uint64_t definition = declaration_words(callee) + body;
  uint64_t call = 4;
  for (const Inst parameter : callee.parameters())
    call += 1 + (parameter.type().is_pointer() ? kPointerArgumentWords : 0);
  const uint64_t calls = count_calls(callee);
  const uint64_t saved = calls * call + (is_externally_visible(callee) ? 0 : definition);
  if (calls * body <= saved) worth_copying_.insert(callee);
}

}  // namespace spur
