// Assertions for checked builds.
#pragma once

namespace spur {

#ifdef SPUR_CHECKED
inline constexpr bool kCheckedBuild = true;
#else
inline constexpr bool kCheckedBuild = false;
#endif

// Throws a Failure of kind Internal.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace spur

#define SPUR_ASSERT(condition)           \
  (!::spur::kCheckedBuild || (condition) \
       ? void()                          \
       : ::spur::assertion_failed(#condition, __FILE__, __LINE__))
