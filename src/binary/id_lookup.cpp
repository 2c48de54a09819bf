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

[[gnu::target("avx2")]] __m256i load_lanes(const uint32_t* first) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(first));
}

// `words` is a whole number of vectors. One by one the table is read about as fast as by a gather,
// and twice as fast where microcode guards against Downfall.
[[gnu::target("avx2")]] bool look_up_with_avx2(std::span<const uint32_t> words,
                                               const OperandKind* kinds,
                                               std::span<const uint32_t> table, uint32_t* found) {
  const __m256i result_kind = _mm256_set1_epi32(raw(OperandKind::IdResult));
  const __m256i last_id = _mm256_set1_epi32(static_cast<int>(table.size() - 1));
  const __m256i zero = _mm256_setzero_si256();
  __m256i misses = zero;
  for (size_t at = 0; at < words.size(); at += kLanes) {
    const __m256i values = load_lanes(&words[at]);
    const __m256i is_named =
        _mm256_cmpgt_epi32(result_kind, _mm256_cvtepu8_epi32(_mm_loadu_si64(kinds + at)));
    const __m256i is_inside = _mm256_cmpeq_epi32(_mm256_min_epu32(values, last_id), values);
    misses = _mm256_sub_epi32(misses, is_named);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(found + at), values & is_named & is_inside);
  }
  for (uint32_t* ids = found; ids != found + words.size(); ids += kLanes) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < kLanes; ++lane) ids[lane] = table[ids[lane]];
  }
  for (size_t at = 0; at < words.size(); at += kLanes)
    misses = _mm256_add_epi32(misses, _mm256_cmpgt_epi32(load_lanes(found + at), zero));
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
