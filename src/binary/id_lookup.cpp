#include "binary/id_lookup.hpp"

#ifdef SPUR_HAS_AVX2
#include <immintrin.h>
#endif

namespace spur::binary {
namespace {

bool look_up_singly(std::span<const uint32_t> words, const OperandKind* kinds,
                    std::span<const uint32_t> table, uint32_t* found) {
  uint32_t misses = 0;
  for (size_t at = 0; at < words.size(); ++at) {
    // No branch depends on the kind, which a processor could not predict.
    const uint32_t is_named = kinds[at] < OperandKind::IdResult ? 1 : 0;
    const uint32_t id = words[at] * is_named;
    found[at] = table[id < table.size() ? id : 0];
    misses |= found[at] == 0 ? is_named : 0;
  }
  return misses == 0;
}

#ifdef SPUR_HAS_AVX2
constexpr size_t kLanes = 8;

// `words` is a whole number of vectors.
[[gnu::target("avx2")]] bool look_up_with_avx2(std::span<const uint32_t> words,
                                               const OperandKind* kinds,
                                               std::span<const uint32_t> table, uint32_t* found) {
  const __m256i result_kind = _mm256_set1_epi32(raw(OperandKind::IdResult));
  const __m256i last_id = _mm256_set1_epi32(static_cast<int>(table.size() - 1));
  const __m256i zero = _mm256_setzero_si256();
  __m256i misses = zero;
  for (size_t at = 0; at < words.size(); at += kLanes) {
    const __m256i values = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&words[at]));
    const __m256i is_named =
        _mm256_cmpgt_epi32(result_kind, _mm256_cvtepu8_epi32(_mm_loadu_si64(kinds + at)));
    const __m256i is_inside = _mm256_cmpeq_epi32(_mm256_min_epu32(values, last_id), values);
    const __m256i entries = _mm256_i32gather_epi32(reinterpret_cast<const int*>(table.data()),
                                                   values & is_named & is_inside, sizeof(uint32_t));
    misses |= is_named & _mm256_cmpeq_epi32(entries, zero);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(found + at), entries);
  }
  return _mm256_testz_si256(misses, misses) != 0;
}
#endif

}  // namespace

bool look_up_ids(std::span<const uint32_t> words, const OperandKind* kinds,
                 std::span<const uint32_t> table, uint32_t* found,
                 [[maybe_unused]] VectorUnit unit) {
  size_t done = 0;
  bool found_all = true;
#ifdef SPUR_HAS_AVX2
  if (unit == VectorUnit::Avx2) {
    done = words.size() / kLanes * kLanes;
    found_all = look_up_with_avx2(words.first(done), kinds, table, found);
  }
#endif
  return look_up_singly(words.subspan(done), kinds + done, table, found + done) && found_all;
}

}  // namespace spur::binary
