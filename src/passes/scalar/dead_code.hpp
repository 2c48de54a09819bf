#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Keeps only what an effect depends on. It follows single lanes of vectors and elements of small
// aggregates, counts a store to a local variable only if that is read, and removes selections and
// loops in which nothing is left.
bool remove_dead_code(ir::Function function);

}  // namespace spur::passes
