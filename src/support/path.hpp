#pragma once

#include <filesystem>
#include <string_view>

namespace spur {

// Names are UTF-8. On Windows, path's constructor would read a plain string in the C locale.
inline std::filesystem::path to_path(std::string_view name) {
  return std::u8string_view(reinterpret_cast<const char8_t*>(name.data()), name.size());
}

}  // namespace spur
