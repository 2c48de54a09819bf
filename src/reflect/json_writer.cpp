#include "reflect/json_writer.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <utility>

namespace spur::reflection {
namespace {

constexpr size_t kIndent = 2;

// Of the well-formed character of several bytes with which `text` begins, or else 0.
size_t length_of_character(std::string_view text) {
  constexpr uint32_t kLeast[] = {0x80, 0x800, 0x10000};
  const auto first = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(first));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = first & 0x7F >> length;
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  const bool is_surrogate = code >> 11 == 0xD800 >> 11;
  return code >= kLeast[length - 2] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<uint8_t>(text[0]);
    const size_t length = byte < 0x80 ? 1 : length_of_character(text);
    if (byte == '"' || byte == '\\') json += '\\';
    if (length == 0 || byte < ' ' || byte == 0x7F) {
      json += fmt::format("\\u{:04x}", length == 0 ? 0xFFFD : byte);
    } else {
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return json + '"';
}

JsonWriter& JsonWriter::key(std::string_view name) {
  literal(json_string(name) + ": ");
  has_key_ = true;
  return *this;
}

void JsonWriter::literal(std::string_view json) {
  if (!std::exchange(has_key_, false) && depth_ != 0)
    (text_ += is_first_ ? "\n" : ",\n").append(kIndent * depth_, ' ');
  is_first_ = false;
  text_ += json;
}

void JsonWriter::open(char bracket) {
  literal({&bracket, 1});
  ++depth_;
  is_first_ = true;
}

void JsonWriter::close(char bracket) {
  --depth_;
  if (!std::exchange(is_first_, false)) (text_ += '\n').append(kIndent * depth_, ' ');
  text_ += bracket;
}

}  // namespace spur::reflection
