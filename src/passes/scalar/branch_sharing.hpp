#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Where different branches compute the same value, computes it once before they part. That
// saves room, but the other branches then compute it too.
bool share_across_branches(ir::Function function);

}  // namespace spur::passes
