#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Adds or removes the execution mode MaximallyReconvergesKHR everywhere.
bool set_maximal_reconvergence(ir::Module& module, bool is_wanted);

}  // namespace spur::passes
