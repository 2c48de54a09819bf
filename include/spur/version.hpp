#pragma once

#include "spur/export.hpp"

namespace spur {

// Spur's own version, as in "1.2.3".
SPUR_API const char* version();

// The release of SPIRV-Tools that Spur stands in for.
inline constexpr char kCompatibleVersion[] = "2026.4";

}  // namespace spur
