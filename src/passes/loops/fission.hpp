#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Splits outermost loops that need more than `max_registers` into loops that each do a part.
bool split_loops(ir::Function function, uint32_t max_registers);

}  // namespace spur::passes
