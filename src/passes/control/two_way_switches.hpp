#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Turns a switch on a select of two constants into a branch on the select's condition.
bool branch_on_selected_cases(ir::Function function);

}  // namespace spur::passes
