// Which step runs an instruction that is neither control flow nor a plain move.
#pragma once

#include "execute/program.hpp"

namespace spur::execute {

Step step_for(const Instruction& inst);

// Whether running it does nothing that the interpreter models.
bool is_ignored(const binary::InstView& inst);

// SPIRV-Tools' rules let some instructions of kernels and subgroups take any id. Throws a Halt for
// one that cannot be run.
void require_values(const binary::View& view, const Instruction& inst);

}  // namespace spur::execute
