// Literal strings are tested a word at a time.
#pragma once

#include <cstdint>

namespace spur::binary {

// The top bit of the first zero byte, and perhaps of later bytes.
constexpr uint32_t zero_byte_marks(uint32_t word) {
  return (word - 0x01010101) & ~word & 0x80808080;
}

constexpr bool has_zero_byte(uint32_t word) { return zero_byte_marks(word) != 0; }

}  // namespace spur::binary
