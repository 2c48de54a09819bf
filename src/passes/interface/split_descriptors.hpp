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

}  // namespace spur::passes
