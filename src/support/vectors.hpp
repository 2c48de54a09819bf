// SPUR_HAS_VECTORS is defined if the compiler has the vector types of GCC, and SPUR_HAS_AVX2 if it
// can also compile single functions for AVX2. Code that uses them has a plain loop beside it, which
// SPUR_PLAIN_LOOPS selects with any compiler.
#pragma once

#include <cstdint>

#if defined(__GNUC__) && !defined(SPUR_PLAIN_LOOPS)
#define SPUR_HAS_VECTORS
#endif
#if defined(SPUR_HAS_VECTORS) && defined(__x86_64__) && defined(__ELF__)
#define SPUR_HAS_AVX2
#endif

namespace spur {

enum class VectorUnit : uint8_t { Baseline, Avx2 };

// Of the processor that runs this.
inline VectorUnit best_vector_unit() {
#ifdef SPUR_HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("popcnt"))
    return VectorUnit::Avx2;
#endif
  return VectorUnit::Baseline;
}

#ifdef SPUR_HAS_AVX2
template <typename Loop>
[[gnu::target("avx2,bmi,popcnt"), gnu::flatten]] auto run_with_avx2(Loop loop) {
  return loop();
}
#endif

// Compiles a loop once for each unit, and runs the best.
template <typename Loop>
auto run_vectorized(Loop loop) {
#ifdef SPUR_HAS_AVX2
  if (best_vector_unit() == VectorUnit::Avx2) return run_with_avx2(loop);
#endif
  return loop();
}

}  // namespace spur
