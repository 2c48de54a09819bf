// The functions of OpenCL.std that work lane by lane.
#pragma once

#include "execute/floats.hpp"

namespace spur::execute {

// The opcode that does what an instruction of OpenCL.std does; Op::ExtInst if there is none.
Op opcode_of_opencl(uint32_t number);

// For those that have no opcode. False if the interpreter does not know it.
bool compute_opencl(Operation operation, FloatUnit& floats);

}  // namespace spur::execute
