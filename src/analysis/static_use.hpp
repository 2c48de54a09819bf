// Which global variables each entry point uses statically.
#pragma once

#include <vector>

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::ir {

struct EntryPointUses {
  EntryPoint entry_point;
  std::vector<Inst> variables;  // Each once.
};

// Reads each function once, however many entry points share it.
std::vector<EntryPointUses> variables_of_entry_points(Module& module);

}  // namespace spur::ir
