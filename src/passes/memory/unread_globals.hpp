#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Removes the stores to Private and Workgroup variables that nothing reads.
bool remove_stores_to_unread_globals(ir::Module& module);

}  // namespace spur::passes
