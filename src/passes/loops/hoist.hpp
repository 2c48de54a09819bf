#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

enum class Hoisting : uint8_t {
  Everything,
  // A value that leaves a loop takes a register throughout it. This spends only those that the
  // function needs elsewhere anyway, or that every GPU has to spare.
  WithinRegisters,
};

// Moves each computation out of as many loops as it is invariant in.
bool hoist_loop_invariants(ir::Function function, Hoisting hoisting);

}  // namespace spur::passes
