// Shortens the inputs and outputs of a stage.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Drops the unused trailing elements of input or output arrays and structs. With `vertex_only`, it
// changes only what no other stage has to match.
bool trim_stage_variables(ir::Module& module, StorageClass storage, bool vertex_only);

}  // namespace spur::passes
