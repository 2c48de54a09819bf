// Turns an aggregate that the pipeline sees into a variable for each element.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

struct DescriptorSplitting {
  bool arrays;
  bool structs;  // Those that hold resources; never a buffer.
};

// The elements take consecutive bindings, which must be free. Only used elements get a variable.
// Fails on an index that is not constant.
bool split_descriptors(ir::Module& module, DescriptorSplitting kinds);

// Splits the arrays and matrices among inputs and outputs into scalars and vectors at the same
// locations. A per-vertex dimension stays. Fails on an index that is not constant.
bool split_stage_variables(ir::Module& module);

}  // namespace spur::passes
