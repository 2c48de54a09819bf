#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Where a large aggregate is copied to a local, changed there and copied back, as front ends do for
// an `inout` argument, works on the original instead. Splitting both would cost each copy an
// instruction per element.
bool elide_borrowed_copies(ir::Function function);

}  // namespace spur::passes
