#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Uses OpExtInstWithForwardRefsKHR exactly where a non-semantic instruction looks ahead.
bool fix_forward_references(ir::Module& module);

}  // namespace spur::passes
