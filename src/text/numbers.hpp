// Numeric literals, read from text and written to it.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "text/characters.hpp"
#include "text/text_buffer.hpp"

namespace spur::text {

// How the words of a literal are to be understood.
struct NumberType {
  enum class Kind : uint8_t { None, Unsigned, Signed, Float };
  // Two of the 8-bit microscaling formats have no sign, exponent and fraction as IEEE's do.
  enum class Form : uint8_t { Usual, PowerOfTwo, Sixtyfourths };

  // From the words of an OpTypeInt or an OpTypeFloat.
  static NumberType declared_by(std::span<const uint32_t> type);

  bool is_integer() const { return kind == Kind::Unsigned || kind == Kind::Signed; }
  // Whether its literals can be written as numbers, and not only as raw words.
  bool has_notation() const {
    return kind == Kind::Float ? exponent_bits != 0 || form != Form::Usual : width - 1 < 64;
  }

  Kind kind = Kind::None;
  uint8_t exponent_bits = 0;  // 0 for a floating-point format that is not known.
  bool has_infinity = true;
  Form form = Form::Usual;
  uint32_t width = 0;
};

inline constexpr NumberType kUint32{.kind = NumberType::Kind::Unsigned, .width = 32};
inline constexpr NumberType kInt32{.kind = NumberType::Kind::Signed, .width = 32};
inline constexpr NumberType kFloat32{
    .kind = NumberType::Kind::Float, .exponent_bits = 8, .width = 32};

// The literal's bits, with the sign of a signed integer extended. Nothing if `text` is malformed
// or out of range. `type` must have a notation.
std::optional<uint64_t> parse_number(std::string_view text, NumberType type);

inline constexpr uint32_t kNotSmall = UINT32_MAX;

// A short cut for the commonest literal: a few decimal digits, which any 32-bit integer can hold.
inline uint32_t small_decimal(std::string_view text) {
  const bool is_octal_or_hex = text.size() > 1 && text[0] == '0';
  if (text.empty() || text.size() > 9 || is_octal_or_hex) return kNotSmall;
  uint32_t value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return kNotSmall;
    value = value * 10 + (c - '0');
  }
  return value;
}

// Writes text that parse_number() turns back into the same bits, or else `!` immediates.
void print_number(std::span<const uint32_t> words, NumberType type, TextBuffer& out);

}  // namespace spur::text
