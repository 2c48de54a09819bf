// What a built-in finder is given. It is a function that offers edits, each with its precondition.
#pragma once

#include "reduce/workbench.hpp"

namespace spur::reduction {

enum class Form : uint8_t { Ir, Listing };

class Search {
 public:
  Search(Workbench& workbench, Form form, uint32_t target_function)
      : bench(workbench), form_(form), target_function_(target_function) {}

  bool has_target() const { return target_function_ != 0; }
  bool may_change(const Instruction& inst) const {
    return !has_target() || inst.function == target_function_;
  }
  // Those that have a body and may change.
  Vec<ir::Function> functions() const {
    Vec<ir::Function> functions;
    for (const ir::Function function : bench.module().functions()) {
      if (function.entry() && (!has_target() || function.id() == target_function_))
        functions.push_back(function);
    }
    return functions;
  }

  // Both outlive the search, and may refer to the bench.
  template <typename Precondition, typename Edit>
  void offer(Precondition precondition, Edit edit) {
    found.push_back(std::make_unique<Offer<Precondition, Edit>>(
        std::move(precondition), std::move(edit), form_ == Form::Ir ? &bench.module() : nullptr));
  }
  // For an edit that itself leaves alone what it does not apply to.
  template <typename Edit>
  void offer(Edit edit) {
    offer([] { return true; }, std::move(edit));
  }

  Workbench& bench;
  Opportunities found;

 private:
  template <typename Precondition, typename Edit>
  class Offer final : public Opportunity {
   public:
    Offer(Precondition precondition, Edit edit, ir::Module* module)
        : precondition_(std::move(precondition)), edit_(std::move(edit)), module_(module) {}

    bool is_applicable() const override { return precondition_(); }
    void apply() override {
      edit_();
      if (module_) module_->edited = true;
    }

   private:
    Precondition precondition_;
    Edit edit_;
    ir::Module* module_;
  };

  Form form_;
  uint32_t target_function_;
};

}  // namespace spur::reduction
