#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

enum class Conversion : uint8_t { ForSpeed, ForSize };

// Replaces a selection whose arms are cheap and harmless by OpSelect. Respects DontFlatten.
bool convert_selections(ir::Function function, Conversion conversion);

// Where a selection must stay, still replaces the phis whose inputs are known before it.
bool convert_phis(ir::Function function);

}  // namespace spur::passes
