#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Removes names, source text, lines and the debug instruction sets. Strings that other
// instructions use, such as printf formats, stay.
bool strip_debug(ir::Module& module);

// Removes non-semantic instructions and the decorations that only serve reflection.
bool strip_non_semantic(ir::Module& module);

}  // namespace spur::passes
