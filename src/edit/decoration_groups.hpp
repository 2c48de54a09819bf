#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// Replaces decoration groups by decorations on each target. True if there were any.
bool flatten_decoration_groups(Module& module);

}  // namespace spur::ir
