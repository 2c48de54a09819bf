#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// A logical access chain may compute a negative index but not name a constant one, which any pass
// that propagates constants can make of it. Gives such an index an unsigned type and the same bits.
void respell_negative_indexes(Module& module);

}  // namespace spur::ir
