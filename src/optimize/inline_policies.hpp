// What each recipe inlines.
#pragma once

#include "ir/side_table.hpp"
#include "optimize/function_cleaner.hpp"
#include "passes/control/inline.hpp"

namespace spur {

// Cleans a callee once, before it is copied.
class CleaningInlinePolicy : public passes::InlinePolicy {
 public:
  CleaningInlinePolicy(PassContext& context, CleanerPolicy policy);

  bool allows_illegal_phis() const override { return legalizes_; }
  void prepare_for_copying(ir::Function callee) override;
  bool cleaned() const { return cleaned_; }

 private:
  StepObserver& observer_;
  FunctionCleaner cleaner_;
  bool legalizes_;
  bool cleaned_ = false;
};

class InlineEverything final : public CleaningInlinePolicy {
 public:
  using CleaningInlinePolicy::CleaningInlinePolicy;
  bool wants(ir::Call call) override;
};

class InlineWhereSmaller final : public CleaningInlinePolicy {
 public:
  InlineWhereSmaller(PassContext& context, CleanerPolicy policy)
      : CleaningInlinePolicy(context, policy), worth_copying_(context.module) {}

  void prepare_for_copying(ir::Function callee) override;
  bool wants_copy(ir::Call call) override { return worth_copying_.contains(call.callee()); }

 private:
  ir::InstSet worth_copying_;
};

}  // namespace spur
