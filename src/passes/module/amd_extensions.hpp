#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Replaces the instructions of SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and
// SPV_AMD_shader_trinary_minmax by portable ones. Subgroup operations raise the version to 1.3.
bool replace_amd_extensions(ir::Module& module);

}  // namespace spur::passes
