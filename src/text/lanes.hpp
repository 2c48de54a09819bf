// Tests sixteen characters at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace spur::text {

using Lanes [[gnu::vector_size(16)]] = signed char;

// A bit for each lane of a comparison's result.
inline uint64_t bits_of(Lanes matches) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
#else
  const auto halves = std::bit_cast<std::array<uint64_t, 2> >(matches & 1);
  constexpr uint64_t kGather = 0x0102040810204080;
  return halves[0] * kGather >> 56 | halves[1] * kGather >> 56 << 8;
#endif
}

}  // namespace spur::text
