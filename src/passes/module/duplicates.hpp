#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Keeps one of each set of equal, undecorated constants. Those that can be specialized stay apart.
bool unify_constants(ir::Module& module);

// Reflection tells structs apart by their names.
enum class StructNames : uint8_t { Ignored, Respected };

// Also keeps one of equal capabilities, extensions, imports, decorations, and types that carry the
// same decorations.
bool remove_duplicates(ir::Module& module, StructNames names);

}  // namespace spur::passes
