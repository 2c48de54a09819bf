#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

struct SplitPolicy {
  // Aggregates with more elements stay whole.
  uint32_t max_elements = UINT32_MAX;
  // A variable that is only loaded and stored whole can be promoted as one value.
  bool splits_without_chains = false;
  // For when the user named the pass. In a recipe, splitting is Spur's own idea.
  bool warns_at_limits = false;
  // Leaves whole every aggregate whose copies would take many instructions.
  bool saves_size = false;
};

// Replaces local structs and arrays whose indexes are all constant by a variable per element.
bool split_aggregates(ir::Function function, SplitPolicy policy = {});

}  // namespace spur::passes
