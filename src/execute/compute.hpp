// The instructions whose result depends on their operands alone.
#pragma once

#include "execute/floats.hpp"

namespace spur::execute {

// False if the interpreter does not know the operation. Throws a Halt for undefined behaviour.
bool compute(Operation operation, FloatUnit& floats);

// Stands in for an operation that cannot be computed, such as sampling an image: some function of
// the operands, in which floats count smoothly, so that rounding moves the result only a little.
void compute_stand_in(Operation operation, FloatUnit& floats);

// Whether it is a well-formed minimum, maximum or median of SPV_AMD_shader_trinary_minmax.
bool is_trinary(const Instruction& inst);

// The parts of compute().
bool compute_composite(Operation operation, const FloatUnit& floats);
bool compute_lanes(Operation operation, FloatUnit& floats);
bool compute_vector_math(Operation operation, FloatUnit& floats);
// One lane of `op`, whose operands are all of the result's type.
Cell combine(Op op, Scalar scalar, Cell left, Cell right, FloatLicence licence, FloatUnit& floats);

}  // namespace spur::execute
