// Tests sixteen characters at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "support/vectors.hpp"
#include "text/characters.hpp"

#if defined(SPUR_HAS_VECTORS) && defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace spur::text {

inline constexpr size_t kLaneCount = 16;

// is_name_character(), for one character or a vector of them.
inline constexpr auto is_name_lane = [](auto c) {
  const auto lower = c | ('a' - 'A');
  return ((lower >= 'a') & (lower <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '_');
};

// A bit for each of the characters from `first` on that pass `test`. That may be given a vector of
// them, so it joins comparisons with | and &.
template <typename Test>
uint64_t matching_lanes(const char* first, Test test) {
#ifdef SPUR_HAS_VECTORS
  using Lanes [[gnu::vector_size(kLaneCount)]] = signed char;
  const Lanes matches = test(load<Lanes>(first));
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
#else
  const auto halves = std::bit_cast<std::array<uint64_t, 2> >(matches & 1);
  constexpr uint64_t kGather = 0x0102040810204080;
  return halves[0] * kGather >> 56 | halves[1] * kGather >> 56 << 8;
#endif
#else
  uint64_t bits = 0;
  for (size_t lane = 0; lane < kLaneCount; ++lane)
    bits |= uint64_t{test(static_cast<signed char>(first[lane])) != 0} << lane;
  return bits;
#endif
}

// There must be slack to read after `text`.
template <typename Test>
bool all_lanes(std::string_view text, Test test) {
  for (size_t at = 0; at < text.size(); at += kLaneCount) {
    const size_t passed = std::countr_one(matching_lanes(text.data() + at, test));
    if (passed < kLaneCount) return at + passed >= text.size();
  }
  return true;
}

}  // namespace spur::text
