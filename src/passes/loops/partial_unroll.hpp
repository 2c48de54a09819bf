#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Makes each trip of a loop marked Unroll do the work of `factor`, and marks it DontUnroll.
bool unroll_partially(ir::Function function, uint32_t factor);

}  // namespace spur::passes
