// Which invocation wrote a record.
#pragma once

#include "ir/ops.hpp"

namespace spur::instrument {

// Adds a Private vector of four words, which each entry point begins by filling with its stage and
// its invocation's coordinates. A function that several stages call can then report for them all.
ir::Variable add_invocation_variable(ir::Module& module);

// Lists a new global variable in every entry point, if the module's version asks for that.
void list_in_interfaces(ir::Variable variable);

}  // namespace spur::instrument
