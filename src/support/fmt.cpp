// The compiled part of {fmt}, so that nothing that uses Spur needs libfmt.

#include <fmt/format.h>

// They are weak, so that a program can link its own libfmt too. The linker for Windows takes no
// weak definition from a static library.
#if defined(__GNUC__) && !defined(_WIN32)
#undef FMT_FUNC
#define FMT_FUNC __attribute__((weak))
#endif
#include <fmt/format-inl.h>

// The templates that the other headers use without defining them.
FMT_BEGIN_NAMESPACE
namespace detail {

template auto thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto decimal_point_impl<char>(locale_ref) -> char;
template auto dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
#if FMT_VERSION / 10000 == 10
template void vformat_to(buffer<char>&, string_view, vformat_args<>::type, locale_ref);
#endif

}  // namespace detail
FMT_END_NAMESPACE
