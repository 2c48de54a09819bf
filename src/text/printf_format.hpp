// The format strings of DebugPrintf, which are C's with "v2" to "v4" for vectors.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "support/vec.hpp"

namespace spur::text {

struct ArgumentType {
  uint32_t lanes = 1;
  uint32_t width = 32;
  bool is_signed = false;  // Matters only below 32 bits, where the record has lost the sign.

  uint32_t words_per_lane() const { return width > 32 ? 2 : 1; }
};

// What the format's conversions ask for.
Vec<ArgumentType> implied_types(std::string_view format);

uint64_t word_count(std::span<const ArgumentType> types);

// `words` must be as many as `types` need. A conversion that is unknown, or that has no argument
// left, stays as it is written.
std::string expand_format(std::string_view format, std::span<const ArgumentType> types,
                          std::span<const uint32_t> words);

}  // namespace spur::text
