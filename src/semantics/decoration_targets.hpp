// What a decoration is for, as far as the target's opcode tells.
#pragma once

#include "semantics/effects.hpp"

namespace spur::grammar {

// Whether its target must be a pointer that declares memory: a variable or a parameter.
bool is_for_memory_object(Decoration decoration);

// What `decoration` is for, in words, if that is not the result of `op`; otherwise null.
const char* missed_target(Decoration decoration, Op op);

}  // namespace spur::grammar
