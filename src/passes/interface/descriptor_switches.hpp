#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Turns each access to a descriptor array with a variable index into a switch over constant ones.
bool switch_on_descriptor_indexes(ir::Module& module);

}  // namespace spur::passes
