// The validator cannot compare the sizes that specialization decides, and computing relies on them.
#pragma once

#include "execute/instruction.hpp"

namespace spur::execute {

// Throws a Halt if these values of the constants leave operands that do not fit each other.
void require_matching_sizes(const Instruction& inst);

}  // namespace spur::execute
