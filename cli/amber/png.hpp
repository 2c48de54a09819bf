// Reads PNG files of every color type and depth, as 8-bit RGBA.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace spur::cli::amber {

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> rgba;
};

// Throws a Failure if the file is damaged, or has more than 2^24 pixels.
Picture read_png(std::string_view file);

}  // namespace spur::cli::amber
