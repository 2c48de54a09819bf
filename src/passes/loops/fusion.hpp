#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Joins adjacent loops with equal trip counts, if the result needs at most `max_registers`.
bool fuse_loops(ir::Function function, uint32_t max_registers);

}  // namespace spur::passes
