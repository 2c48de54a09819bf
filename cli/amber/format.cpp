#include "amber/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

// By what stands before "vec" or "mat" in GLSL.
std::optional<Component> parse_prefix(std::string_view prefix) {
  if (prefix.empty()) return parse_scalar("float");
  if (prefix == "d") return parse_scalar("double");
  const std::string_view width = prefix.size() == 1 ? "32" : prefix.substr(1);
  if (prefix[0] == 'f') return parse_scalar(fmt::format("float{}", width));
  if (prefix[0] != 'i' && prefix[0] != 'u') return std::nullopt;
  return parse_scalar(fmt::format("{}int{}", prefix[0] == 'u' ? "u" : "", width));
}

}  // namespace

std::optional<uint64_t> Component::encode(const Number& number) const {
  // Scripts expect the results of 16-bit inputs that were cut short, as Amber's are.
  if (kind == Kind::Float && width == 16)
    return from_real(to_real(from_real(number.real, 32), 32), 16, Rounding::TowardZero);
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
  return kind == Kind::Signed ? static_cast<double>(sign_extend(bits, width))
                              : static_cast<double>(bits);
}

std::string Component::text_of(uint64_t bits) const {
  using Scalar = execute::Scalar::Kind;
  const Scalar scalar = kind == Kind::Float    ? Scalar::Float
                        : kind == Kind::Signed ? Scalar::Signed
                                               : Scalar::Unsigned;
  return execute::to_text({bits}, {scalar, static_cast<uint8_t>(width)});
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

Format DataType::format(Layout layout) const {
  using Encoding = Channel::Encoding;
  const uint32_t bytes = scalar.width / 8;
  const bool is_strided = is_array || columns > 1;
  const uint32_t alignment =
      std::max(bytes * (rows == 3 ? 4 : rows), layout == Layout::Std140 && is_strided ? 16U : 1U);
  const uint32_t stride = matrix_stride != 0 ? matrix_stride : alignment;
  Format made{.size = columns * stride,
              .alignment = alignment,
              .extent = is_strided ? columns * stride : rows * bytes};
  for (uint32_t i = 0; i < columns * rows; ++i)
    made.components.push_back({scalar.kind, scalar.width, i / rows * stride + i % rows * bytes});
  const Encoding encoding = scalar.kind == Kind::Float    ? Encoding::SFloat
                            : scalar.kind == Kind::Signed ? Encoding::SInt
                                                          : Encoding::UInt;
  for (uint32_t i = 0; i < rows && columns == 1; ++i)
    made.channels.push_back({encoding, scalar.width, i, i});
  return made;
}

std::optional<DataType> parse_data_type(std::string_view name) {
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
  return DataType{*scalar, rows, columns, is_array};
}

std::optional<DataType> parse_glsl_type(std::string_view name) {
  const size_t shape = std::min(name.find("vec"), name.find("mat"));
  if (shape == name.npos) {
    if (name == "int" || name == "uint") return parse_data_type(fmt::format("{}32", name));
    return parse_data_type(name.substr(0, name.size() - (name.ends_with("_t") ? 2 : 0)));
  }
  const std::optional<Component> scalar = parse_prefix(name.substr(0, shape));
  const bool is_matrix = name[shape] == 'm';
  name.remove_prefix(shape + 3);
  const uint32_t first = name.empty() ? 4 : strip_dimension(name);
  const uint32_t rows = is_matrix && strip(name, "x") ? strip_dimension(name) : first;
  if (!scalar || first == 0 || rows == 0 || !name.empty()) return std::nullopt;
  return DataType{*scalar, rows, is_matrix ? first : 1};
}

}  // namespace spur::cli::amber
