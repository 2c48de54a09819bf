// Classes of characters that no locale affects, and a hash of names.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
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

template <typename Chunk>
Chunk load(const char* bytes) {
  Chunk chunk;
  std::memcpy(&chunk, bytes, sizeof chunk);
  return chunk;
}

inline uint32_t hash_words(uint64_t first, uint64_t second) {
  const uint64_t mixed = first * 0x9E3779B97F4A7C15 + second * 0xD6E8FEB86659FD93;
  return static_cast<uint32_t>((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 >> 32);
}

// Reads overlapping chunks, so that no length needs a loop over single bytes.
inline uint32_t hash_name(std::string_view name) {
  const char* const first = name.data();
  const char* const end = first + name.size();
  uint64_t state = name.size();
  if (name.size() >= 8) {
    for (const char* at = first; end - at > 8; at += 8)
      state = (std::rotl(state, 29) ^ load<uint64_t>(at)) * 0x9E3779B97F4A7C15;
    return hash_words(state, load<uint64_t>(end - 8));
  }
  if (name.size() >= 4)
    return hash_words(state << 32 | load<uint32_t>(first), load<uint32_t>(end - 4));
  for (const char c : name) state = state << 8 | static_cast<uint8_t>(c);
  return hash_words(state, 0);
}

}  // namespace spur::text
