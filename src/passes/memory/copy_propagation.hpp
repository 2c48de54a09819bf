#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Finds local aggregates that are stored once, whole or part by part, and then only read. A copy of
// memory that cannot change is replaced by that memory, and a constant becomes an initializer.
bool propagate_array_copies(ir::Function function);

}  // namespace spur::passes
