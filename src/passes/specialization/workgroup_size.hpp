#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Whether a constant makes some workgroup 0 wide, high or deep.
bool has_empty_workgroup(ir::Module& module);

// Writes a workgroup size that constants give, once they are all known, as a plain LocalSize.
void spell_out_workgroup_sizes(ir::Module& module);

}  // namespace spur::passes
