#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Clears the DontInline bit of every function, and no other.
bool remove_dont_inline(ir::Module& module);

}  // namespace spur::passes
