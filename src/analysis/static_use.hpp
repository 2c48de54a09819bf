// Which global variables each entry point uses statically.
#pragma once

#include <vector>

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::ir {

struct EntryPointUses {
  EntryPoint entry_point;
  std::vector<Inst> variables;  // Each once, oldest first.
};

// Reads each use once, however many entry points share its function.
std::vector<EntryPointUses> variables_of_entry_points(Module& module);

}  // namespace spur::ir
