// Floating-point literals of every format that has a notation.
#pragma once

#include "text/numbers.hpp"

namespace spur::text {

// Decimal or hexadecimal. Decimal rounds to the nearest float or double; whatever else has too many
// digits is cut off. Infinities and NaNs are hexadecimal, with the exponent one past the largest.
std::optional<uint64_t> parse_unsigned_float(std::string_view text, NumberType type);

// Decimal for a float or a double that is zero or normal, otherwise hexadecimal.
void print_float(uint64_t bits, NumberType type, TextBuffer& out);

}  // namespace spur::text
