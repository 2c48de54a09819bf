#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Where a trip sets a flag that ends the loop at its back edge, breaks there and then. Front ends
// that structure a plain graph write every loop so, which hides its test.
bool break_at_exit_flags(ir::Function function);

}  // namespace spur::passes
