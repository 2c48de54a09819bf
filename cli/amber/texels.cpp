#include "amber/texels.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "execute/cell.hpp"

namespace spur::cli::amber {
namespace {

using enum Channel::Encoding;
using execute::from_real;
using execute::to_real;

// In the order of Channel::Encoding.
constexpr std::string_view kEncodings[] = {"UINT",  "SINT",    "SFLOAT",  "UFLOAT", "UNORM",
                                           "SNORM", "USCALED", "SSCALED", "SRGB"};
constexpr uint32_t kAlpha = 3;
constexpr uint32_t kUnused = 4;

std::string_view take_part(std::string_view& name) {
  const std::string_view part = name.substr(0, name.find('_'));
  name.remove_prefix(std::min(part.size() + 1, name.size()));
  return part;
}

// As in "R8G8". A shader sees a depth as red, and a stencil too if it is alone.
bool add_channels(std::string_view part, std::vector<Channel>& channels) {
  while (!part.empty()) {
    const bool is_red = part[0] == 'D' || (part[0] == 'S' && channels.empty());
    const size_t letter = is_red ? 0 : std::string_view("RGBAXS").find(part[0]);
    uint32_t width = 0;
    const char* end = std::from_chars(part.data() + 1, part.data() + part.size(), width).ptr;
    if (letter == part.npos || width - 1 >= 64 || channels.size() == 4) return false;
    channels.push_back({UInt, width, std::min(static_cast<uint32_t>(letter), kUnused), 0});
    part.remove_prefix(end - part.data());
  }
  return true;
}

bool is_signed(const Channel& channel) { return one_of(channel.encoding, SInt, SNorm, SScaled); }
bool is_integer(const Channel& channel) { return one_of(channel.encoding, UInt, SInt); }

bool has_possible_width(const Channel& channel) {
  if (channel.encoding == SFloat) return FloatFormat::exists(channel.width);
  if (channel.encoding == UFloat) return one_of(channel.width, 10U, 11U);
  return is_integer(channel) || channel.width - 1 - (is_signed(channel) ? 1 : 0) < 24;
}

// The first channel has the highest bits.
bool pack(Format& format, std::string_view name) {
  uint32_t width = 0;
  for (size_t i = format.channels.size(); i-- > 0; width += format.channels[i].width)
    format.channels[i].shift = width;
  format.components = {{Component::Kind::Unsigned, width}};
  format.size = width / 8;
  return one_of(width, 8U, 16U, 32U) && name == "PACK" + std::to_string(width);
}

bool line_up(Format& format) {
  for (Channel& channel : format.channels) {
    using Kind = Component::Kind;
    if (channel.width % 8 != 0) return false;
    channel.component = static_cast<uint32_t>(format.components.size());
    format.components.push_back({channel.encoding == SFloat ? Kind::Float
                                 : is_signed(channel)       ? Kind::Signed
                                                            : Kind::Unsigned,
                                 channel.width, format.size});
    format.size += channel.width / 8;
  }
  return true;
}

double largest_of(const Channel& channel) {
  return static_cast<double>(low_bits(channel.width - (is_signed(channel) ? 1 : 0)));
}

bool has_gamma(const Channel& channel) {
  return channel.encoding == Srgb && channel.color != kAlpha;
}

// An unsigned float is a 16-bit one without its sign and its last bits.
uint32_t lost_bits(const Channel& channel) { return 15 - channel.width; }

double decode(const Channel& channel, uint64_t bits) {
  if (channel.encoding == SFloat) return to_real(bits, channel.width);
  if (channel.encoding == UFloat) return to_real(bits << lost_bits(channel), 16);
  const double whole = is_signed(channel) ? static_cast<double>(sign_extend(bits, channel.width))
                                          : static_cast<double>(bits);
  if (one_of(channel.encoding, UScaled, SScaled)) return whole;
  const double share = std::max(whole / largest_of(channel), -1.0);
  if (!has_gamma(channel)) return share;
  return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
}

uint64_t encode(const Channel& channel, double value) {
  if (channel.encoding == SFloat) return from_real(value, channel.width);
  if (channel.encoding == UFloat)
    return from_real(value <= 0 ? 0 : value, 16, Rounding::TowardZero) >> lost_bits(channel);
  if (std::isnan(value)) return 0;
  if (has_gamma(channel))
    value = value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
  const double largest = largest_of(channel);
  const bool is_scaled = one_of(channel.encoding, UScaled, SScaled);
  const double least = !is_signed(channel) ? 0 : is_scaled ? -largest - 1 : -largest;
  return static_cast<uint64_t>(
      std::llrint(std::clamp(is_scaled ? value : value * largest, least, largest)));
}

}  // namespace

std::optional<Format> parse_image_format(std::string_view name) {
  Format format;
  size_t encoded = 0;
  while (!name.empty() && !name.starts_with("PACK")) {
    const std::string_view part = take_part(name);
    const auto* encoding = std::ranges::find(kEncodings, part);
    if (encoding == std::end(kEncodings)) {
      if (!add_channels(part, format.channels)) return std::nullopt;
      continue;
    }
    for (; encoded < format.channels.size(); ++encoded)
      format.channels[encoded].encoding = static_cast<Channel::Encoding>(encoding - kEncodings);
  }
  if (encoded == 0 || encoded != format.channels.size() ||
      !std::ranges::all_of(format.channels, has_possible_width) ||
      !(name.empty() ? line_up(format) : pack(format, name)))
    return std::nullopt;
  std::erase_if(format.channels, [](const Channel& it) { return it.color == kUnused; });
  return format;
}

Texel load_texel(const Format& format, std::span<const std::byte> item) {
  Texel texel = {0, 0, 0, is_integer(format.channels[0]) ? 1 : from_real(1, 32)};
  for (const Channel& channel : format.channels) {
    const uint64_t bits =
        format.components[channel.component].load(item) >> channel.shift & low_bits(channel.width);
    const bool is_as_stored =
        channel.encoding == UInt || (channel.encoding == SFloat && channel.width == 32);
    texel[channel.color] = is_as_stored               ? bits
                           : channel.encoding == SInt ? sign_extend(bits, channel.width) &
                                                            low_bits(std::max(channel.width, 32U))
                                                      : from_real(decode(channel, bits), 32);
  }
  return texel;
}

void store_texel(const Format& format, std::span<std::byte> item, const Texel& texel) {
  for (const Channel& channel : format.channels) {
    const uint64_t given = texel[channel.color];
    const bool is_as_stored =
        is_integer(channel) || (channel.encoding == SFloat && channel.width == 32);
    const uint64_t bits = is_as_stored ? given : encode(channel, to_real(given, 32));
    const uint64_t mask = low_bits(channel.width) << channel.shift;
    const Component& component = format.components[channel.component];
    component.store(item, (component.load(item) & ~mask) | (bits << channel.shift & mask));
  }
}

Texel rounded_texel(const Format& format, const Texel& texel) {
  std::array<std::byte, sizeof(Texel)> item = {};
  store_texel(format, item, texel);
  return load_texel(format, item);
}

double value_in_texel(const Channel& channel, const Texel& texel) {
  const uint64_t bits = texel[channel.color];
  if (channel.encoding == SInt) return static_cast<double>(sign_extend(bits, channel.width));
  return channel.encoding == UInt ? static_cast<double>(bits) : to_real(bits, 32);
}

}  // namespace spur::cli::amber
