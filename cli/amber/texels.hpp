// Vulkan's image formats, and the way between their bytes and what a shader sees.
#pragma once

#include "amber/format.hpp"
#include "spur/execute.hpp"

namespace spur::cli::amber {

// As in "R8G8B8A8_UNORM", "B10G11R11_UFLOAT_PACK32" or "D24_UNORM_S8_UINT".
std::optional<Format> parse_image_format(std::string_view name);

// The format must have channels.
Texel load_texel(const Format& format, std::span<const std::byte> item);
void store_texel(const Format& format, std::span<std::byte> item, const Texel& texel);
// What loading gives after storing.
Texel rounded_texel(const Format& format, const Texel& texel);

// The number that the bits of a texel's channel stand for.
double value_in_texel(const Channel& channel, const Texel& texel);

}  // namespace spur::cli::amber
