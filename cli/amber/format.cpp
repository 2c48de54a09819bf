#include "amber/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "execute/cell.hpp"

namespace spur::cli::amber {
namespace {

using Kind = Component::Kind;
using execute::from_real;
using execute::to_real;

bool strip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// 0 unless it is from 2 to 4.
uint32_t strip_dimension(std::string_view& text) {
  return strip(text, "2") ? 2 : strip(text, "3") ? 3 : strip(text, "4") ? 4 : 0;
}

std::optional<Component> parse_scalar(std::string_view name) {
  if (name == "float") return Component{Kind::Float, 32};
  if (name == "float16") return Component{Kind::Float, 16};
  if (name == "double") return Component{Kind::Float, 64};
  const Kind kind = strip(name, "u") ? Kind::Unsigned : Kind::Signed;
  for (const uint32_t width : {8, 16, 32, 64}) {
    if (name == fmt::format("int{}", width)) return Component{kind, width};
  }
  return std::nullopt;
}

std::optional<Format> parse_data_type(std::string_view name, bool is_std140) {
  const bool is_array = name.ends_with("[]");
  if (is_array) name.remove_suffix(2);
  const bool is_matrix = strip(name, "mat");
  const uint32_t columns = is_matrix ? strip_dimension(name) : 1;
  uint32_t rows = 1;
  if (strip(name, is_matrix ? "x" : "vec")) {
    rows = strip_dimension(name);
    if (!strip(name, "<") || !name.ends_with('>')) return std::nullopt;
    name.remove_suffix(1);
  }
  const std::optional<Component> scalar = parse_scalar(name);
  if (!scalar || columns == 0 || rows < (is_matrix ? 2 : 1)) return std::nullopt;

  const uint32_t bytes = scalar->width / 8;
  uint32_t column_size = bytes * (rows == 3 ? 4 : rows);
  if (is_std140 && (is_array || is_matrix)) column_size = std::max(column_size, 16U);
  Format format{.size = columns * column_size};
  for (uint32_t i = 0; i < columns * rows; ++i)
    format.components.push_back(
        {scalar->kind, scalar->width, i / rows * column_size + i % rows * bytes, i % rows});
  return format;
}

std::optional<Format> parse_image_format(std::string_view name) {
  static const std::map<std::string_view, Kind> kKinds = {{"_UINT", Kind::Unsigned},
                                                          {"_SINT", Kind::Signed},
                                                          {"_SFLOAT", Kind::Float},
                                                          {"_UNORM", Kind::UnsignedNormalized},
                                                          {"_SNORM", Kind::SignedNormalized}};
  const auto kind = kKinds.find(name.substr(std::min(name.find('_'), name.size())));
  if (kind == kKinds.end()) return std::nullopt;
  Format format;
  while (name != kind->first) {
    const size_t channel = std::string_view("RGBA").find(name.front());
    name.remove_prefix(1);
    const uint32_t width = strip(name, "8")    ? 8
                           : strip(name, "16") ? 16
                           : strip(name, "32") ? 32
                           : strip(name, "64") ? 64
                                               : 0;
    if (channel > 3 || width == 0 || (kind->second == Kind::Float && width == 8))
      return std::nullopt;
    format.components.push_back({kind->second, width, format.size, static_cast<uint32_t>(channel)});
    format.size += width / 8;
  }
  return format.size == 0 ? std::nullopt : std::optional(format);
}

double largest_of(const Component& component) {
  return static_cast<double>(low_bits(component.width - (component.is_signed() ? 1 : 0)));
}

}  // namespace

std::optional<uint64_t> Component::encode(const Number& number) const {
  if (kind == Kind::Float) return from_real(number.real, width);
  if (!number.integer) {
    const bool is_whole = std::abs(number.real) < 0x1p53 && number.real == std::trunc(number.real);
    if (!is_whole) return std::nullopt;
    return encode({number.real, static_cast<uint64_t>(static_cast<int64_t>(number.real))});
  }
  // Scripts write -1 for an unsigned number, and 0xffffffff for a signed one.
  const uint64_t bits = *number.integer & low_bits(width);
  const bool fits =
      bits == *number.integer || static_cast<uint64_t>(sign_extend(bits, width)) == *number.integer;
  return fits ? std::optional(bits) : std::nullopt;
}

double Component::value_of(uint64_t bits) const {
  if (kind == Kind::Float) return to_real(bits, width);
  return is_signed() ? static_cast<double>(sign_extend(bits, width)) : static_cast<double>(bits);
}

std::string Component::text_of(uint64_t bits) const {
  using Scalar = execute::Scalar::Kind;
  const Scalar scalar = kind == Kind::Float ? Scalar::Float
                        : is_signed()       ? Scalar::Signed
                                            : Scalar::Unsigned;
  return execute::to_text({bits}, {scalar, static_cast<uint8_t>(width)});
}

uint32_t Component::to_texel(uint64_t bits) const {
  if (kind == Kind::Unsigned) return static_cast<uint32_t>(bits);
  if (kind == Kind::Signed) return static_cast<uint32_t>(sign_extend(bits, width));
  const double value =
      kind == Kind::Float ? value_of(bits) : std::max(value_of(bits) / largest_of(*this), -1.0);
  return static_cast<uint32_t>(from_real(value, 32));
}

uint64_t Component::from_texel(uint32_t texel) const {
  if (kind == Kind::Unsigned || kind == Kind::Signed) return texel & low_bits(width);
  const double value = to_real(texel, 32);
  if (kind == Kind::Float) return from_real(value, width);
  if (std::isnan(value)) return 0;
  const double scaled = std::clamp(value, is_signed() ? -1.0 : 0.0, 1.0) * largest_of(*this);
  return static_cast<uint64_t>(std::llrint(scaled)) & low_bits(width);
}

uint64_t Component::load(std::span<const std::byte> item) const {
  uint64_t bits = 0;
  for (uint32_t i = width / 8; i-- > 0;)
    bits = bits << 8 | std::to_integer<uint8_t>(item[offset + i]);
  return bits;
}

void Component::store(std::span<std::byte> item, uint64_t bits) const {
  for (uint32_t i = 0; i < width / 8; ++i) item[offset + i] = static_cast<std::byte>(bits >> i * 8);
}

std::optional<Format> parse_format(std::string_view name, bool is_std140) {
  const std::optional<Format> format = parse_data_type(name, is_std140);
  return format ? format : parse_image_format(name);
}

}  // namespace spur::cli::amber
