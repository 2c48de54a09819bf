#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Clears the DontInline bit of every function, and no other.
bool remove_dont_inline(ir::Module& module);

// Puts each OpKill and OpTerminateInvocation that a continue construct can reach behind a call of
// its own, so that the function around it can be inlined.
bool wrap_kills(ir::Module& module);

// Passes a local variable in place of each access chain that is an argument, copying in and out.
bool fix_call_arguments(ir::Module& module);

}  // namespace spur::passes
