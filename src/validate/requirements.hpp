// The capabilities, extensions and versions that the grammar demands for an instruction and for
// its enumerants.
#pragma once

#include "validate/module.hpp"

namespace spur::val {

// Asks once for each opcode and enumerant that the module holds. Only if the answer is no must
// each instruction be checked, to find those at fault.
bool meets_requirements(const Module& module);
void check_requirements(const Module& module, const Inst& inst, const OperandKind* kinds);

}  // namespace spur::val
