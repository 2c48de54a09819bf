// The decoder of Deflate (RFC 1951). PNG files in scripts are all that need it, which does not
// justify a library that every build of the program would have to find.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace spur::cli::amber {

// Throws a Failure unless `stream` holds exactly `size` bytes.
std::vector<uint8_t> inflate(std::string_view stream, size_t size);

}  // namespace spur::cli::amber
