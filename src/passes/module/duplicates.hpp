#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Keeps one of each set of equal, undecorated constants. Specialization constants stay apart.
bool unify_constants(ir::Module& module);

// Also keeps one of equal capabilities, extensions, imports, decorations, and types that carry the
// same decorations and names.
bool remove_duplicates(ir::Module& module);

}  // namespace spur::passes
