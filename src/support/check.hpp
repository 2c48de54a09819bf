// Assertions. They hold in every build, since the optimizer also runs on modules that nothing has
// validated, whose operands may be of any kind and type.
#pragma once

namespace spur {

// Both throw a Failure of kind Internal.
[[noreturn, gnu::cold]] void assertion_failed();
[[noreturn, gnu::cold]] void assertion_failed(const char* condition, const char* file, int line);

#ifdef SPUR_CHECKED
inline constexpr bool kCheckedBuild = true;
#define SPUR_ASSERT(condition) \
  ((condition) ? void() : ::spur::assertion_failed(#condition, __FILE__, __LINE__))
#else
inline constexpr bool kCheckedBuild = false;
#define SPUR_ASSERT(condition) ((condition) ? void() : ::spur::assertion_failed())
#endif

}  // namespace spur
