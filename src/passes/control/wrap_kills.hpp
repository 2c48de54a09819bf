#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Puts each OpKill and OpTerminateInvocation that a continue construct can reach behind a call of
// its own, so that the function around it can be inlined.
bool wrap_kills(ir::Module& module);

}  // namespace spur::passes
