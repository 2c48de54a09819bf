// A binary spelt in hexadecimal, as debuggers and C arrays show it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spur::text {

// The bytes of the binary, or nothing unless `text` begins by spelling the magic number. It holds
// words or bytes that all have a 0x or x prefix, or bare pairs of digits. Commas and spaces are
// skipped. Throws a Failure if the rest is not in the style of the beginning.
std::optional<std::string> decode_hex_stream(std::string_view text);

}  // namespace spur::text
