// Classes of characters that no locale affects, and a hash of names.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace spur::text {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

// What may follow the % of an id.
constexpr bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || is_upper(c) || is_digit(c) || c == '_';
}

// -1 for any other character.
constexpr int hex_digit_value(char c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

// The number that prints as exactly `text`, if there is one below a billion.
constexpr std::optional<uint32_t> as_plain_number(std::string_view text) {
  if (text.empty() || text.size() > 9 || text[0] == '0') return std::nullopt;
  uint32_t number = 0;
  for (const char c : text) {
    if (!is_digit(c)) return std::nullopt;
    number = number * 10 + (c - '0');
  }
  return number;
}

template <typename Chunk>
Chunk load(const char* bytes) {
  Chunk chunk = 0;
  std::memcpy(&chunk, bytes, sizeof chunk);
  return chunk;
}

// Reads overlapping chunks, so that no length needs a loop over single bytes.
inline uint32_t hash_name(std::string_view name) {
  const char* const bytes = name.data();
  const size_t size = name.size();
  uint64_t state = size * 0xD6E8FEB86659FD93;
  const auto mix = [&state](uint64_t chunk) {
    state = (state ^ chunk) * 0x9E3779B97F4A7C15;
    state ^= state >> 32;
  };
  if (size >= 8) {
    for (size_t at = 0; at + 8 < size; at += 8) mix(load<uint64_t>(bytes + at));
    mix(load<uint64_t>(bytes + size - 8));
  } else if (size >= 4) {
    mix(uint64_t{load<uint32_t>(bytes)} << 32 | load<uint32_t>(bytes + size - 4));
  } else if (size > 0) {
    mix(load<uint8_t>(bytes) << 16 | load<uint8_t>(bytes + size / 2) << 8 |
        load<uint8_t>(bytes + size - 1));
  }
  mix(0);
  return static_cast<uint32_t>(state);
}

}  // namespace spur::text
