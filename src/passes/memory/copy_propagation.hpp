#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Finds local aggregates that are filled whole, part by part or by a loop, and then only read. A
// copy of memory that does not change meanwhile is replaced by that memory, also if it mixes
// several places, and a constant becomes the initializer of one variable.
bool propagate_array_copies(ir::Function function);

}  // namespace spur::passes
