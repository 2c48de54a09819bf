#include "optimize/inline_policies.hpp"

#include <unordered_map>

#include "analysis/call_graph.hpp"
#include "optimize/observer.hpp"
#include "optimize/size_estimates.hpp"
#include "passes/control/inline.hpp"
#include "passes/control/mode_tree.hpp"
#include "passes/memory/value_parameters.hpp"

namespace spur {
namespace {

using namespace ir;

class CleaningInlinePolicy : public passes::InlinePolicy {
 public:
  CleaningInlinePolicy(PassContext& context, CleanerPolicy policy)
      : context_(context),
        cleaner_(context, policy),
        allows_illegal_phis_(policy.merges_returned_resources) {}

  bool run() { return passes::inline_calls(context_.module, *this) || cleaned_; }

  bool allows_illegal_phis() const override { return allows_illegal_phis_; }
  void prepare_for_copying(Function callee) override {
    context_.observer.finished("inline");
    note_cleaning(cleaner_.clean(callee));
  }

 protected:
  void note_cleaning(bool changed) { cleaned_ |= changed; }

 private:
  PassContext& context_;
  FunctionCleaner cleaner_;
  bool allows_illegal_phis_;
  bool cleaned_ = false;
};

class InlineEverything final : public CleaningInlinePolicy {
 public:
  InlineEverything(PassContext& context, CleanerPolicy policy)
      : CleaningInlinePolicy(context, policy),
        folder_(context.module, context.settings.strict_float) {}

  // Where all the copies together are small, it is quicker to let the caller's cleaning fold them.
  void prepare_for_copying(Function callee) override {
    constexpr uint64_t kManyInstructions = 1 << 12;
    const bool specializes = callee.module().features.is_structured() &&
                             code_size(callee) * count_calls(callee) >= kManyInstructions;
    if (specializes) note_cleaning(passes::pass_own_parameters_by_value(callee));
    CleaningInlinePolicy::prepare_for_copying(callee);
    if (specializes) specializers_[callee.handle()] = nullptr;
  }

  passes::CalleePart specialize(Call call) override {
    const auto found = specializers_.find(call.callee().handle());
    if (found == specializers_.end()) return {};
    if (!found->second) found->second = std::make_unique<passes::ModeTree>(call.callee(), folder_);
    return found->second->specialize(call);
  }

  void forget(Function callee) override {
    const auto entry = specializers_.extract(callee.handle());
    if (entry && entry.mapped()) entry.mapped()->discard();
  }

 private:
  fold::Folder folder_;
  std::unordered_map<Handle, std::unique_ptr<passes::ModeTree>> specializers_;
};

class InlineWhereSmaller final : public CleaningInlinePolicy {
 public:
  InlineWhereSmaller(PassContext& context, CleanerPolicy policy)
      : CleaningInlinePolicy(context, policy), worth_copying_(context.module) {}

  // Kernel front ends export most bodies. Those must stay, and are not worth cleaning twice.
  bool wants(Call call) override {
    return call.module().features.is_structured() || !is_exported(call.callee());
  }

  void prepare_for_copying(Function callee) override {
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

  bool wants_copy(Call call) override { return worth_copying_.contains(call.callee()); }

 private:
  InstSet worth_copying_;
};

}  // namespace

bool inline_and_clean(PassContext& context, Inlining inlining, CleanerPolicy cleaning) {
  cleaning.unrolling = passes::Unrolling::Shrinking;
  cleaning.finishes = false;
  // A kernel's driver has an inliner of its own.
  const bool is_kernel = !context.module.features.is_structured();
  if (inlining == Inlining::ForSize || (inlining == Inlining::ForSpeed && is_kernel))
    return InlineWhereSmaller(context, cleaning).run();
  return InlineEverything(context, cleaning).run();
}

}  // namespace spur
