// Failures travel as exceptions inside the library, and leave it as diagnostics.
#pragma once

#include <fmt/core.h>

#include <new>

#include "spur/diagnostic.hpp"

namespace spur {

struct Failure {
  Diagnostic diagnostic;
};

[[noreturn]] void throw_failure(ErrorKind kind, Position position, fmt::string_view format,
                                fmt::format_args args);

template <typename... Args>
[[noreturn, gnu::cold]] void fail_at(ErrorKind kind, Position position,
                                     fmt::format_string<const Args&...> format,
                                     const Args&... args) {
  throw_failure(kind, position, format, fmt::make_format_args(args...));
}

template <typename... Args>
[[noreturn, gnu::cold]] void fail(ErrorKind kind, fmt::format_string<const Args&...> format,
                                  const Args&... args) {
  throw_failure(kind, {}, format, fmt::make_format_args(args...));
}

// Every public function runs its work through this.
template <typename Work>
auto catch_failures(Work&& work) -> Result<decltype(work())> {
  try {
    return work();
  } catch (Failure& failure) {
    return std::move(failure.diagnostic);
  } catch (const std::bad_alloc&) {
    return Diagnostic{ErrorKind::LimitExceeded, "out of memory"};
  }
}

}  // namespace spur
