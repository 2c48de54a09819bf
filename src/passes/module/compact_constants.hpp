#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Makes the functions need fewer and shorter constants: a signed and an unsigned one become one
// where either will do, and a vector of zeros becomes OpConstantNull. Leaves the old ones unused.
bool compact_constants(ir::Module& module);

}  // namespace spur::passes
