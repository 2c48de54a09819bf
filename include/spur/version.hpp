#pragma once

namespace spur {

// Spur's own version, as in "1.2.3".
const char* version();

// The release of SPIRV-Tools that Spur stands in for.
inline constexpr char kCompatibleVersion[] = "2026.4";

}  // namespace spur
