#include "text/floats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "support/bits.hpp"
#include "support/float_chars.hpp"
#include "text/characters.hpp"

namespace spur::text {
namespace {

struct Format {
  explicit Format(NumberType type)
      : fraction_bits(static_cast<int>(type.width) - 1 - type.exponent_bits),
        top_exponent((1 << type.exponent_bits) - 1),
        bias(top_exponent / 2) {}

  uint64_t infinity() const { return static_cast<uint64_t>(top_exponent) << fraction_bits; }

  int fraction_bits;
  int top_exponent;  // With its bias.
  int bias;
};

// The bits of significand * 2^exponent, rounded toward zero. Nothing if the exponent cannot be
// held.
std::optional<uint64_t> encode(uint64_t significand, int64_t exponent, Format format) {
  if (significand == 0) return 0;
  const int leading_zeros = std::countl_zero(significand);
  const int64_t biased = exponent + 63 - leading_zeros + format.bias;
  if (biased > format.top_exponent) return std::nullopt;
  const uint64_t kept = significand << leading_zeros >> (63 - format.fraction_bits);
  if (biased <= 0) return biased > -63 ? kept >> (1 - biased) : 0;
  return static_cast<uint64_t>(biased) << format.fraction_bits |
         (kept & low_bits(format.fraction_bits));
}

// Saturates far beyond what any number of digits before it could make up for.
std::optional<int64_t> parse_exponent(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  int64_t value = 0;
  for (const char c : text) value = std::min(value * 10 + (c - '0'), int64_t{1} << 40);
  return negative ? -value : value;
}

std::optional<uint64_t> parse_hexadecimal(std::string_view text, NumberType type) {
  const size_t marker = text.find('p');
  if (marker == std::string_view::npos) return std::nullopt;
  std::optional<int64_t> exponent = parse_exponent(text.substr(marker + 1));
  if (!exponent) return std::nullopt;

  uint64_t significand = 0;
  bool in_fraction = false;
  for (const char c : text.substr(0, marker)) {
    if (c == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    const int digit = hex_digit_value(c);
    if (digit < 0) return std::nullopt;
    const bool fits = significand >> 60 == 0;
    if (fits) significand = significand << 4 | digit;
    if (fits && in_fraction) *exponent -= 4;
    if (!fits && !in_fraction) *exponent += 4;
  }
  const Format format(type);
  const std::optional<uint64_t> bits = encode(significand, *exponent, format);
  return !bits && type.has_infinity ? format.infinity() : bits;
}

// For a well-formed decimal number other than zero.
bool is_less_than_one(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  const auto point = static_cast<int64_t>(std::min(digits.find('.'), digits.size()));
  const auto leading = static_cast<int64_t>(digits.find_first_not_of("0."));
  const std::string_view exponent = text.substr(std::min(digits.size() + 1, text.size()));
  return point - leading + parse_exponent(exponent).value_or(0) <= 0;
}

template <typename Float>
std::optional<Float> parse_decimal(std::string_view text) {
  // from_chars would also take "inf", "nan" and a second sign.
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  // Most constants are small whole numbers.
  if (const uint32_t whole = small_decimal(text); whole < 1'000'000)
    return static_cast<Float>(whole);
  Float value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = float_chars::from_chars(text.data(), end, value);
  if (stop != end) return std::nullopt;
  if (error == std::errc() && std::isfinite(value)) return value;
  return is_less_than_one(text) ? std::optional<Float>(0) : std::nullopt;
}

// For a format without infinity. Only the 8-bit one gives up its last value, for NaN.
float largest_finite(NumberType type) {
  const Format format(type);
  const int significand = (2 << format.fraction_bits) - (type.width == 8 ? 2 : 1);
  return std::ldexp(static_cast<float>(significand),
                    format.top_exponent - format.bias - format.fraction_bits);
}

// Nothing if `value` is too large to stay finite.
std::optional<uint64_t> narrow(float value, NumberType type) {
  if (!type.has_infinity && value > largest_finite(type)) return std::nullopt;
  constexpr int kDigits = std::numeric_limits<float>::digits;
  int exponent = 0;
  const auto significand = static_cast<uint64_t>(std::ldexp(std::frexp(value, &exponent), kDigits));
  const Format format(type);
  const std::optional<uint64_t> bits = encode(significand, exponent - kDigits, format);
  return type.has_infinity && bits >= format.infinity() ? std::nullopt : bits;
}

// Always with enough digits for any value of the type, as printf's %.9g and %.17g give.
template <typename Float>
void print_decimal(Float magnitude, TextBuffer& out) {
  // Most constants are small whole numbers, which need none of the costly digit generation.
  if (magnitude < 1e6 && static_cast<Float>(static_cast<uint32_t>(magnitude)) == magnitude)
    return out.put_number(static_cast<uint32_t>(magnitude));
  out.put_number(magnitude, std::chars_format::general, std::numeric_limits<Float>::max_digits10);
}

void print_hexadecimal(uint64_t magnitude, Format format, TextBuffer& out) {
  if (magnitude == 0) return out.put("0x0p+0");
  int exponent = static_cast<int>(magnitude >> format.fraction_bits);
  // The fraction, with its first digit at the top of the word.
  uint64_t fraction = magnitude << (64 - format.fraction_bits);
  if (exponent == 0) {
    exponent = -std::countl_zero(fraction);
    fraction <<= 1 - exponent;
  }
  exponent -= format.bias;

  out.put(fraction == 0 ? "0x1" : "0x1.");
  for (; fraction != 0; fraction <<= 4) out.put_hex(fraction >> 60, 1);
  out.put(exponent < 0 ? "p" : "p+");
  out.put_number(exponent);
}

}  // namespace

std::optional<uint64_t> parse_unsigned_float(std::string_view text, NumberType type) {
  if (text.starts_with("0x") || text.starts_with("0X"))
    return parse_hexadecimal(text.substr(2), type);
  if (type.width == 64) {
    const std::optional<double> value = parse_decimal<double>(text);
    return value ? std::optional(std::bit_cast<uint64_t>(*value)) : std::nullopt;
  }
  const std::optional<float> value = parse_decimal<float>(text);
  if (!value) return std::nullopt;
  return type.width == 32 ? std::bit_cast<uint32_t>(*value) : narrow(*value, type);
}

void print_float(uint64_t bits, NumberType type, TextBuffer& out) {
  if ((bits >> (type.width - 1) & 1) != 0) out.put('-');
  const Format format(type);
  const uint64_t magnitude = bits & low_bits(type.width - 1);
  const bool is_normal = magnitude >> format.fraction_bits != 0 && magnitude < format.infinity();
  if (type.width < 32 || !(is_normal || magnitude == 0))
    return print_hexadecimal(magnitude, format, out);
  if (type.width == 64) return print_decimal(std::bit_cast<double>(magnitude), out);
  print_decimal(std::bit_cast<float>(static_cast<uint32_t>(magnitude)), out);
}

}  // namespace spur::text
