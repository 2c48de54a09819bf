// Which step runs an instruction that is neither control flow nor a plain move.
#pragma once

#include "execute/program.hpp"

namespace spur::execute {

Step step_for(const Instruction& inst);

// Whether running it does nothing that the interpreter models.
bool is_ignored(const binary::InstView& inst);

}  // namespace spur::execute
