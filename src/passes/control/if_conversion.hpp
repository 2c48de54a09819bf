#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Replaces a selection whose arms are cheap and harmless by OpSelect. Respects DontFlatten.
bool convert_selections(ir::Function function);

}  // namespace spur::passes
