#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

enum class DeadCodeScope : uint8_t {
  Values,  // Every store and every branch stays.
  Everything,
};

// Keeps only what an effect depends on. It follows single lanes of vectors and elements of small
// aggregates, counts a store to a local variable only if that is read, and removes selections and
// loops in which nothing is left.
bool remove_dead_code(ir::Function function, DeadCodeScope scope = DeadCodeScope::Everything);

}  // namespace spur::passes
