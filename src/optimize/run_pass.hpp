// Runs one pass, with what its kind needs before and after it.
#pragma once

#include "optimize/pass_table.hpp"

namespace spur {

bool is_skipped(const PassInfo& pass, const ir::Module& module);

// True if the module changed.
bool run_pass(const PassInfo& pass, PassContext& context);

}  // namespace spur
