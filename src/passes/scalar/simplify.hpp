#pragma once

#include "fold/folder.hpp"

namespace spur::passes {

// Which of the engine's jobs to do.
struct SimplifyPolicy {
  bool folds = true;
  bool numbers_values = true;
  bool spans_blocks = true;  // Whether a value may serve other blocks.
  bool tracks_memory = true;
  bool folds_branches = true;
};

struct SimplifyResult {
  bool changed = false;
  // Another run may find more: a branch was folded, or a value around a loop.
  bool unsettled = false;
};

// One walk in dominator order that folds, numbers values, forwards loads, removes overwritten
// stores and follows constant branches.
SimplifyResult simplify(ir::Function function, const fold::Folder& folder,
                        SimplifyPolicy policy = {});

}  // namespace spur::passes
