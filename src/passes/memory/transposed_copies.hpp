#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// HLSL sees the vertices of a patch or a primitive as an array of structs, which front ends put
// together from one input array for each member. Reads those inputs in place of the local array.
bool read_through_transposed_copies(ir::Function function);

}  // namespace spur::passes
