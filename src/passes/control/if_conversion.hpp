#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// In simple operations, for both arms together. The first is about what a divergent branch costs.
inline constexpr uint32_t kConversionForSpeed = 8;
inline constexpr uint32_t kConversionForSize = 32;

// Replaces a selection whose arms are cheap and harmless by OpSelect. Respects DontFlatten.
bool convert_selections(ir::Function function, uint32_t budget);

// Where a selection must stay, still replaces the phis whose inputs are known before it.
bool convert_phis(ir::Function function);

}  // namespace spur::passes
