#include "amber/number.hpp"

#include <charconv>

#include "support/float_chars.hpp"

namespace spur::cli::amber {

std::optional<Number> parse_number(std::string_view word) {
  const bool is_negative = word.starts_with('-');
  if (is_negative || word.starts_with('+')) word.remove_prefix(1);
  if (word.empty() || word.starts_with('-')) return std::nullopt;
  const double sign = is_negative ? -1 : 1;
  const char* const end = word.data() + word.size();

  const bool is_hex = word.starts_with("0x");
  uint64_t magnitude = 0;
  const auto whole =
      std::from_chars(word.data() + (is_hex ? 2 : 0), end, magnitude, is_hex ? 16 : 10);
  if (whole.ec == std::errc() && whole.ptr == end)
    return Number{sign * static_cast<double>(magnitude), is_negative ? 0 - magnitude : magnitude};
  double real = 0;
  const auto fraction = float_chars::from_chars(word.data(), end, real);
  if (fraction.ec != std::errc() || fraction.ptr != end) return std::nullopt;
  return Number{sign * real, std::nullopt};
}

}  // namespace spur::cli::amber
