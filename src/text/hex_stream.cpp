#include "text/hex_stream.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "text/characters.hpp"
#include "text/file_kind.hpp"
#include "text/scanner.hpp"

namespace spur::text {
namespace {

struct Style {
  bool has_prefix;
  size_t bytes_per_item;
};

constexpr Style kStyles[] = {{false, 1}, {true, 1}, {true, 4}};

size_t prefix_size(std::string_view text) {
  const size_t zero = text.starts_with('0') ? 1 : 0;
  return text.size() > zero && to_lower(text[zero]) == 'x' ? zero + 1 : 0;
}

void skip_separators(std::string_view& text) {
  while (!text.empty() && (is_space(text[0]) || text[0] == ',')) text.remove_prefix(1);
}

// Moves one item from `text` to `bytes`. If there is none in this style, changes nothing.
bool read_item(std::string_view& text, Style style, std::string& bytes) {
  if ((prefix_size(text) != 0) != style.has_prefix) return false;
  std::string_view rest = text.substr(prefix_size(text));
  uint32_t value = 0;
  size_t digits = 0;
  for (; digits < style.bytes_per_item * 2 && !rest.empty(); ++digits, rest.remove_prefix(1)) {
    if (hex_digit_value(rest[0]) < 0 || prefix_size(rest) != 0) break;
    value = value << 4 | hex_digit_value(rest[0]);
  }
  if (digits < (style.has_prefix ? 1 : 2)) return false;
  for (size_t i = 0; i < style.bytes_per_item; ++i) bytes += static_cast<char>(value >> i * 8);
  text = rest;
  skip_separators(text);
  return true;
}

}  // namespace

std::optional<std::string> decode_hex_stream(std::string_view text) {
  for (const Style style : kStyles) {
    std::string_view rest = without_byte_order_mark(text);
    skip_separators(rest);
    std::string bytes;
    while (read_item(rest, style, bytes)) continue;
    if (bytes.size() < 4 || !is_binary(bytes)) continue;
    if (rest.empty()) return bytes;
    fail_at(ErrorKind::InvalidText, position_in(text, text.size() - rest.size()),
            "expected a hexadecimal {} {} a 0x prefix", style.bytes_per_item == 1 ? "byte" : "word",
            style.has_prefix ? "with" : "without");
  }
  return std::nullopt;
}

}  // namespace spur::text
