#include "text/printf_format.hpp"

#include <bit>
#include <cstdio>
#include <optional>

#include "support/bits.hpp"

namespace spur::text {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kFloatLetters = "aAeEfFgG";
// Of a width or a precision, so that a short format cannot ask for gigabytes.
constexpr size_t kMostDigits = 3;
constexpr size_t kLongestLane = 1400;  // The largest double, with 999 decimals.

struct Conversion {
  std::string_view source;
  std::string_view style;  // Flags, width and precision.
  char letter;
  ArgumentType implied;
};

// `text` begins with "%".
std::optional<Conversion> parse_conversion(std::string_view text) {
  size_t at = 1;
  const auto take = [&](std::string_view allowed, size_t most) {
    const size_t start = at;
    while (at < text.size() && at - start < most && allowed.find(text[at]) != allowed.npos) ++at;
    return at != start;
  };
  take("-+ #0", 5);
  take(kDigits, kMostDigits);
  if (take(".", 1)) take(kDigits, kMostDigits);
  const std::string_view style = text.substr(1, at - 1);

  ArgumentType implied;
  if (take("v", 1)) {
    if (!take("234", 1)) return std::nullopt;
    implied.lanes = text[at - 1] - '0';
  }
  bool is_long = !take("h", 2) && take("l", 2);
  if (!take("diouxXp", 1) && !take(kFloatLetters, 1)) return std::nullopt;
  const char letter = text[at - 1];
  // GLSL also spells "%lu" as "%ul".
  is_long |= letter == 'p' || (letter == 'u' && !is_long && take("l", 1));
  implied.width = is_long ? 64 : 32;
  return Conversion{text.substr(0, at), style, letter, implied};
}

template <typename OnText, typename OnConversion>
void scan(std::string_view format, OnText&& on_text, OnConversion&& on_conversion) {
  for (size_t percent; (percent = format.find('%')) != format.npos;) {
    on_text(format.substr(0, percent));
    format.remove_prefix(percent);
    if (const std::optional<Conversion> conversion = parse_conversion(format)) {
      on_conversion(*conversion);
      format.remove_prefix(conversion->source.size());
    } else {
      on_text("%");
      format.remove_prefix(format.starts_with("%%") ? 2 : 1);
    }
  }
  on_text(format);
}

// `conversion` is one that was put together from checked parts, to fit `value`.
template <typename T>
std::string c_format(const std::string& conversion, T value) {
  char text[kLongestLane];
  std::snprintf(text, sizeof text, conversion.c_str(), value);
  return text;
}

// The conversion decides how the bits are read, and the argument how many there are.
std::string format_lane(const Conversion& conversion, ArgumentType type, unsigned long long bits) {
  const std::string style(conversion.style);
  const char letter = conversion.letter;
  if (kFloatLetters.find(letter) != kFloatLetters.npos) {
    const double value = type.width > 32 ? std::bit_cast<double>(bits)
                                         : std::bit_cast<float>(static_cast<uint32_t>(bits));
    return c_format('%' + style + letter, value);
  }
  if (letter == 'p') return c_format("%#" + style + "llx", bits);
  if (!one_of(letter, 'd', 'i')) return c_format('%' + style + "ll" + letter, bits);
  const long long value =
      sign_extend(bits, type.is_signed ? type.width : 32 * type.words_per_lane());
  return c_format('%' + style + "lld", value);
}

}  // namespace

Vec<ArgumentType> implied_types(std::string_view format) {
  Vec<ArgumentType> types;
  scan(
      format, [](std::string_view) {},
      [&](const Conversion& conversion) { types.push_back(conversion.implied); });
  return types;
}

uint64_t word_count(std::span<const ArgumentType> types) {
  uint64_t count = 0;
  for (const ArgumentType type : types) count += uint64_t{type.lanes} * type.words_per_lane();
  return count;
}

std::string expand_format(std::string_view format, std::span<const ArgumentType> types,
                          std::span<const uint32_t> words) {
  std::string text;
  const auto append = [&](std::string_view part) { text += part; };
  scan(format, append, [&](const Conversion& conversion) {
    if (types.empty()) return append(conversion.source);
    const ArgumentType type = types.front();
    types = types.subspan(1);
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      const uint64_t high = type.words_per_lane() == 2 ? words[1] : 0;
      append(lane == 0 ? "" : ", ");
      append(format_lane(conversion, type, high << 32 | words[0]));
      words = words.subspan(type.words_per_lane());
    }
    // In "%ul" with a narrower argument, the "l" was text after all.
    if (conversion.source.ends_with("ul") && type.width <= 32) append("l");
  });
  return text;
}

}  // namespace spur::text
