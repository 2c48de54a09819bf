#pragma once

#include "fold/folder.hpp"

namespace spur::passes {

enum class TrackedMemory : uint8_t { None, ReadOnly, Local, All };

// Which of the engine's jobs to do.
struct SimplifyPolicy {
  bool folds = false;
  bool numbers_values = false;
  bool spans_blocks = false;  // Whether a value may serve other blocks.
  bool folds_branches = false;
  TrackedMemory memory = TrackedMemory::None;
  // It has folded this function before, and no pass since has changed a global in place.
  bool resumes = false;
};

inline constexpr SimplifyPolicy kSimplifyEverything{true, true, true, true, TrackedMemory::All};

struct SimplifyResult {
  bool changed = false;
  // Another run may find more: a branch was folded, or a value around a loop.
  bool unsettled = false;
  bool chooses_structs = false;  // It met a phi or a selection of structs.
};

// One walk in dominator order that folds, numbers values, forwards loads, removes overwritten
// stores and follows constant branches.
SimplifyResult simplify(ir::Function function, const fold::Folder& folder,
                        SimplifyPolicy policy = kSimplifyEverything);

}  // namespace spur::passes
