// How many values a loop keeps alive at once.
#pragma once

#include "analysis/loop.hpp"

namespace spur::ir {

// Counts the values and local variables that the loop defines or uses, each as one whatever its
// type. Globals, and values that merely outlive the loop, are left out.
struct RegisterPressure {
  uint32_t peak;
  uint32_t carried;  // Alive from one trip to the next, or throughout.
};

// Empty if the loop has more than 2048 such values.
std::optional<RegisterPressure> register_pressure(const Loop& loop);

}  // namespace spur::ir
