#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// Checks the IR's own invariants: lists, use lists, block structure, phis and dominance. Throws a
// Failure of kind Internal that names `context`. It is not a SPIR-V validator.
void verify(Module& module, std::string_view context);
void verify(Function function, std::string_view context);

}  // namespace spur::ir
