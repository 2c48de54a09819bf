// Passes that change how a module is spelled or described, and never what it computes.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Removes names, source text, lines and the debug instruction sets. Strings that other
// instructions use, such as printf formats, stay.
bool strip_debug(ir::Module& module);

// Removes non-semantic instructions and the decorations that only serve reflection.
bool strip_non_semantic(ir::Module& module);

// Uses OpExtInstWithForwardRefsKHR exactly where a non-semantic instruction looks ahead.
bool fix_forward_references(ir::Module& module);

bool compact_ids(ir::Module& module);

// Derives each id from what it names, so that similar modules compress well together.
bool canonicalize_ids(ir::Module& module);

}  // namespace spur::passes
