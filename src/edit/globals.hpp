#pragma once

#include "ir/side_table.hpp"

namespace spur::ir {

// Redirects every use of each key to its value, in one sweep of the module. This is how types and
// constants are replaced, as they have no use lists. The keys are not erased.
void replace_globals(Module& module, const SideTable<Inst>& replacements);

}  // namespace spur::ir
