// What each recipe inlines.
#pragma once

#include <unordered_map>

#include "ir/side_table.hpp"
#include "optimize/function_cleaner.hpp"
#include "passes/control/inline.hpp"
#include "passes/control/mode_tree.hpp"

namespace spur {

// Cleans a callee once, before it is copied.
class CleaningInlinePolicy : public passes::InlinePolicy {
 public:
  CleaningInlinePolicy(PassContext& context, CleanerPolicy policy);

  bool allows_illegal_phis() const override { return allows_illegal_phis_; }
  void prepare_for_copying(ir::Function callee) override;
  bool cleaned() const { return cleaned_; }

 protected:
  void note_cleaning(bool changed) { cleaned_ |= changed; }

 private:
  StepObserver& observer_;
  FunctionCleaner cleaner_;
  bool allows_illegal_phis_;
  bool cleaned_ = false;
};

class InlineEverything final : public CleaningInlinePolicy {
 public:
  InlineEverything(PassContext& context, CleanerPolicy policy)
      : CleaningInlinePolicy(context, policy),
        folder_(context.module, context.settings.strict_float) {}

  void prepare_for_copying(ir::Function callee) override;
  passes::CalleePart specialize(ir::Call call) override;
  void forget(ir::Function callee) override;

 private:
  fold::Folder folder_;
  std::unordered_map<ir::Handle, std::unique_ptr<passes::ModeTree>> specializers_;
};

class InlineWhereSmaller final : public CleaningInlinePolicy {
 public:
  InlineWhereSmaller(PassContext& context, CleanerPolicy policy)
      : CleaningInlinePolicy(context, policy), worth_copying_(context.module) {}

  bool wants(ir::Call call) override;
  void prepare_for_copying(ir::Function callee) override;
  bool wants_copy(ir::Call call) override { return worth_copying_.contains(call.callee()); }

 private:
  ir::InstSet worth_copying_;
};

}  // namespace spur
