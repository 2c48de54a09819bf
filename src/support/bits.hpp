// Small helpers for enumerations, masks and hashes.
#pragma once

#include <cstdint>
#include <type_traits>

namespace spur {

template <typename Enum>
requires std::is_enum_v<Enum>
constexpr uint32_t raw(Enum value) { return static_cast<uint32_t>(value); }

// Whether `mask` has any of the bits that the enumerants name.
template <typename... Enum>
constexpr bool has_any(uint32_t mask, Enum... bits) {
  return (mask & (raw(bits) | ...)) != 0;
}

template <typename T, typename... Options>
constexpr bool one_of(T value, Options... options) {
  return ((value == options) || ...);
}

constexpr uint64_t low_bits(uint32_t count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

constexpr uint32_t saturate(uint64_t value) {
  return value > UINT32_MAX ? UINT32_MAX : static_cast<uint32_t>(value);
}

// A width of 0, or over 64, leaves the bits as they are.
constexpr int64_t sign_extend(uint64_t bits, uint32_t width) {
  const uint32_t spare = width - 1 < 64 ? 64 - width : 0;
  return static_cast<int64_t>(bits << spare) >> spare;
}

constexpr uint32_t hash_combine(uint32_t state, uint32_t word) {
  const uint64_t product = (uint64_t{state} << 32 | word) * 0x9E3779B97F4A7C15;
  return static_cast<uint32_t>(product >> 32) ^ static_cast<uint32_t>(product >> 13);
}

// A set of enumerants below kLimit. Larger ones are never members.
template <typename Enum, uint32_t kLimit>
class EnumSet {
 public:
  constexpr void insert(Enum value) {
    if (raw(value) < kLimit) words_[raw(value) / 64] |= uint64_t{1} << (raw(value) % 64);
  }
  constexpr bool contains(Enum value) const {
    return raw(value) < kLimit && (words_[raw(value) / 64] >> (raw(value) % 64) & 1) != 0;
  }

 private:
  uint64_t words_[(kLimit + 63) / 64] = {};
};

}  // namespace spur
