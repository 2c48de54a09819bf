// Runs one pass, with what its kind needs before and after it.
#pragma once

#include <optional>
#include <string>

#include "optimize/pass_table.hpp"

namespace spur {

// What the module has that keeps the pass from running, in words.
std::optional<std::string> obstacle_to(const PassInfo& pass, ir::Module& module);

// True if the module changed.
bool run_pass(const PassInfo& pass, PassContext& context);

}  // namespace spur
