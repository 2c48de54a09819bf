#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Declares a scalar 0 that is only computed with as OpConstantNull, which is shorter.
bool shorten_zeros(ir::Module& module);

}  // namespace spur::passes
