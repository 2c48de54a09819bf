#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Gives each InterpolateAt instruction the input itself where a front end passed a value loaded
// from it.
bool fix_interpolants(ir::Module& module);

}  // namespace spur::passes
