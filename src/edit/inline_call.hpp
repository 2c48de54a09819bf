#pragma once

#include "ir/ops.hpp"

namespace spur::ir {

enum class CalleeFate : uint8_t {
  Copied,
  Consumed,  // Its blocks move to the caller, and it is erased. Only for its last use.
};

// Puts the callee's body in place of the call. The callee must have no early return. Costs the
// callee's size plus what follows the call in its block, so inline a block's calls last to first.
void inline_call(Call call, CalleeFate fate);

}  // namespace spur::ir
