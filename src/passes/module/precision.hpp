// Passes that trade the precision of 32-bit floats for speed.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Decorates the operations on 32-bit floats with RelaxedPrecision.
bool relax_float_operations(ir::Function function);

// Computes relaxed scalars and vectors in 16 bits, converting at the borders. Variables, matrices,
// derivatives and image operations keep their width. No RelaxedPrecision is left on a value.
bool convert_relaxed_to_half(ir::Module& module);

}  // namespace spur::passes
