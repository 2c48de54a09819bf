#pragma once

#include "ir/module.hpp"

namespace spur::passes {

bool compact_ids(ir::Module& module);

// Derives each id from what it names, so that similar modules compress well together.
bool canonicalize_ids(ir::Module& module);

}  // namespace spur::passes
