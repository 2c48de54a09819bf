#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Turns integer multiplication, unsigned division and unsigned remainder by a power of two into
// shifts and masks.
bool reduce_strength(ir::Function function);

}  // namespace spur::passes
