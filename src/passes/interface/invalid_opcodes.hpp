#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// If all entry points are of one stage, removes the derivatives, implicit-LOD image operations and
// barriers that the stage lacks. Their results become the pattern 0xDEADBEEF.
bool replace_invalid_opcodes(ir::Module& module);

}  // namespace spur::passes
