// Finds the characters that end tokens, 64 at a time.
#pragma once

#include "text/lanes.hpp"

#ifdef SPUR_HAS_AVX2
#include <immintrin.h>
#endif

namespace spur::text {

// A bit for each character.
struct WindowMarks {
  static constexpr size_t kSize = 64;

  uint64_t blanks = 0;
  uint64_t stops = 0;  // Where a comment or a string begins.
  bool operator==(const WindowMarks&) const = default;
};

inline WindowMarks mark_window(const char* first) {
  const auto is_blank = [](auto c) { return (c == ' ') | (c == '\n') | (c == '\t') | (c == '\r'); };
  const auto is_stop = [](auto c) { return (c == ';') | (c == '"'); };
  WindowMarks marks;
  for (size_t lane = 0; lane < WindowMarks::kSize; lane += kLaneCount) {
    marks.blanks |= matching_lanes(first + lane, is_blank) << lane;
    marks.stops |= matching_lanes(first + lane, is_stop) << lane;
  }
  return marks;
}

#ifdef SPUR_HAS_AVX2
// The characters of a class differ in their low four bits, which look up the only one that fits.
[[gnu::target("avx2")]] inline WindowMarks mark_window_with_avx2(const char* first) {
  const __m256i blanks = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0));
  const __m256i stops = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(1, 0, '"', 0, 0, 0, 0, 0, 0, 0, 0, ';', 0, 0, 0, 0));
  WindowMarks marks;
  for (size_t lane = 0; lane < WindowMarks::kSize; lane += sizeof(__m256i)) {
    const __m256i text = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(first + lane));
    const uint32_t blank_bits =
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_shuffle_epi8(blanks, text), text));
    const uint32_t stop_bits =
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_shuffle_epi8(stops, text), text));
    marks.blanks |= uint64_t{blank_bits} << lane;
    marks.stops |= uint64_t{stop_bits} << lane;
  }
  return marks;
}
#endif

}  // namespace spur::text
