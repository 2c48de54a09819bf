#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Gives a vertex or fragment shader a local variable for each scalar or vector output that it
// writes in pieces, overwrites or reads back, and stores that to the output when it returns.
// Promotion then leaves one store. An output that some path leaves unwritten is not touched.
bool shadow_outputs(ir::Function function);

}  // namespace spur::passes
