#include "text/numbers.hpp"

#include <bit>
#include <charconv>
#include <cmath>

#include "grammar/grammar.hpp"
#include "text/characters.hpp"
#include "text/floats.hpp"

namespace spur::text {
namespace {

using Kind = NumberType::Kind;
using Form = NumberType::Form;

constexpr int kPowerOfTwoBias = 127;

NumberType ieee_float(uint32_t width) {
  const uint8_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : width == 64 ? 11 : 0;
  return {.kind = Kind::Float, .exponent_bits = exponent_bits, .width = width};
}

NumberType encoded_float(uint32_t width, FPEncoding encoding) {
  NumberType type{.kind = Kind::Float, .width = width};
  if (encoding == FPEncoding::BFloat16KHR && width == 16) type.exponent_bits = 8;
  if (encoding == FPEncoding::Float8E5M2EXT && width == 8) type.exponent_bits = 5;
  type.has_infinity = type.exponent_bits != 0;
  if (encoding == FPEncoding::Float8E4M3EXT && width == 8) type.exponent_bits = 4;
  if (encoding == FPEncoding::Float6E3M2EXT && width == 6) type.exponent_bits = 3;
  if (encoding == FPEncoding::Float6E2M3EXT && width == 6) type.exponent_bits = 2;
  if (encoding == FPEncoding::Float4E2M1EXT && width == 4) type.exponent_bits = 2;
  if (encoding == FPEncoding::Float8UnsignedE8M0EXT && width == 8) type.form = Form::PowerOfTwo;
  if (encoding == FPEncoding::MXInt8EXT && width == 8) type.form = Form::Sixtyfourths;
  return type;
}

// These forms take only the values that they hold exactly.
std::optional<uint64_t> parse_unusual_float(std::string_view text, bool negative, Form form) {
  const std::optional<uint64_t> bits = parse_unsigned_float(text, ieee_float(64));
  if (!bits) return std::nullopt;
  const double value = std::bit_cast<double>(*bits) * (negative ? -1 : 1);
  if (form == Form::Sixtyfourths) {
    const bool fits = value >= -2 && value < 2 && std::trunc(value * 64) == value * 64;
    if (!fits) return std::nullopt;
    return static_cast<uint8_t>(static_cast<int>(value * 64));
  }
  int exponent = 0;
  if (std::frexp(value, &exponent) != 0.5) return std::nullopt;
  const int biased = exponent - 1 + kPowerOfTwoBias;
  return biased >= 0 && biased <= UINT8_MAX ? std::optional<uint64_t>(biased) : std::nullopt;
}

// Each of their values is a bfloat16, with the one NaN in the place of infinity.
void print_unusual_float(uint8_t bits, Form form, TextBuffer& out) {
  const float value = form == Form::PowerOfTwo ? std::ldexp(1.0F, bits - kPowerOfTwoBias)
                                               : static_cast<float>(sign_extend(bits, 8)) / 64;
  print_float(std::bit_cast<uint32_t>(value) >> 16, encoded_float(16, FPEncoding::BFloat16KHR),
              out);
}

// Decimal, or octal or hexadecimal as in C.
std::optional<uint64_t> parse_integer(std::string_view digits, bool negative, NumberType type) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') base = to_lower(digits[1]) == 'x' ? 16 : 8;
  if (base == 16) digits.remove_prefix(2);
  uint64_t magnitude = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, magnitude, base);
  if (error != std::errc() || stop != end || magnitude > low_bits(type.width)) return std::nullopt;

  if (type.kind == Kind::Unsigned) return negative ? std::nullopt : std::optional(magnitude);
  const uint64_t largest = low_bits(type.width - 1);
  if (negative) return magnitude <= largest + 1 ? std::optional(-magnitude) : std::nullopt;
  // Hexadecimal gives the bits themselves, so it may set the sign.
  if (magnitude > largest && base != 16) return std::nullopt;
  return sign_extend(magnitude, type.width);
}

void print_immediates(std::span<const uint32_t> words, TextBuffer& out) {
  std::string_view prefix = "!0x";
  for (const uint32_t word : words) {
    out.put(prefix);
    out.put_hex(word, 8);
    prefix = " !0x";
  }
}

}  // namespace

NumberType NumberType::declared_by(std::span<const uint32_t> type) {
  if ((type[0] & 0xFFFF) == raw(Op::TypeInt))
    return {.kind = type[3] != 0 ? Kind::Signed : Kind::Unsigned, .width = type[2]};
  return type.size() > 3 ? encoded_float(type[2], static_cast<FPEncoding>(type[3]))
                         : ieee_float(type[2]);
}

std::optional<uint64_t> parse_number(std::string_view text, NumberType type) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (type.is_integer()) return parse_integer(text, negative, type);
  if (type.form != Form::Usual) return parse_unusual_float(text, negative, type.form);
  const std::optional<uint64_t> magnitude = parse_unsigned_float(text, type);
  if (!magnitude) return std::nullopt;
  return *magnitude | uint64_t{negative} << (type.width - 1);
}

void print_number(std::span<const uint32_t> words, NumberType type, TextBuffer& out) {
  if (!type.has_notation()) return print_immediates(words, out);
  if (type.form != Form::Usual)
    return print_unusual_float(static_cast<uint8_t>(words[0]), type.form, out);
  const bool is_wide = type.width > 32;
  const uint64_t bits = is_wide ? uint64_t{words[1]} << 32 | words[0] : words[0];
  switch (type.kind) {
    case Kind::Float: return print_float(bits, type, out);
    case Kind::Signed: return out.put_number(sign_extend(bits, is_wide ? 64 : 32));
    default: return is_wide ? out.put_number(bits) : out.put_number(words[0]);
  }
}

}  // namespace spur::text
