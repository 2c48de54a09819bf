// The sequence of engines that every recipe runs on one function.
#pragma once

#include "analysis/built_in_ranges.hpp"
#include "fold/folder.hpp"
#include "passes/loops/unroll.hpp"
#include "passes/pass.hpp"

namespace spur {

struct CleanerPolicy {
  passes::Unrolling unrolling = passes::Unrolling::Gainful;
  // Images and pointers are promoted even where that takes a phi.
  bool legalizes = false;
  // Also inlines a function that returns one of several resources, which takes such a phi.
  bool merges_returned_resources = false;
  // Variables stay in memory where their copies or their phis would take more room.
  bool saves_size = false;
  // The function is neither inlined nor cleaned again, so it can take its last shape.
  bool finishes = false;
};

class FunctionCleaner {
 public:
  FunctionCleaner(PassContext& context, CleanerPolicy policy);

  bool clean(ir::Function function);

 private:
  template <typename Work>
  bool step(std::string_view name, Work&& work);
  bool lift_variables();
  bool remove_copies();
  bool simplify();
  bool use_ranges();
  void remove_dead_code();
  void merge_blocks();
  void settle_values();
  void expose_loop_tests();
  bool tidy_control_flow();
  void finish();

  StepObserver& observer_;
  CleanerPolicy policy_;
  fold::Folder folder_;
  passes::LoopUnroller unroller_;
  ir::BuiltInRanges built_ins_;
  ir::Function function_;
  bool changed_ = false;
  bool was_simplified_ = false;
  bool chooses_structs_ = false;
};

}  // namespace spur
