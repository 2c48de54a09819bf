// How large code is, or would be. Debug information is left out, since it must not change the code.
#pragma once

#include "ir/module.hpp"

namespace spur {

// The words that a function takes besides its body.
uint64_t declaration_words(ir::Function function);
// What stays of the body in each inlined copy. Accesses through a pointer parameter are expected to
// be promoted in the caller.
uint64_t copied_words(ir::Function callee);
// The words of all functions, and of the globals that they name.
uint64_t code_words(ir::Module& module);
// Whether inlining every call would leave at most `factor` times the instructions, before any of
// them fold.
bool inlines_within(ir::Module& module, uint32_t factor);

}  // namespace spur
