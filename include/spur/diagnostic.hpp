// How every part of the library reports a failure. The library never prints, exits or aborts.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace spur {

enum class ErrorKind {
  InvalidBinary,    // The words cannot be decoded.
  InvalidText,      // The assembly cannot be parsed.
  InvalidModule,    // The module decodes, but breaks a rule of SPIR-V.
  InvalidArgument,  // An option or a flag is wrong.
  LimitExceeded,    // The work would pass a documented limit, or memory ran out.
  Internal,         // A bug in Spur.
};

constexpr const char* name_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::InvalidBinary: return "invalid-binary";
    case ErrorKind::InvalidText: return "invalid-text";
    case ErrorKind::InvalidModule: return "invalid-module";
    case ErrorKind::InvalidArgument: return "invalid-argument";
    case ErrorKind::LimitExceeded: return "limit-exceeded";
    case ErrorKind::Internal: break;
  }
  return "internal";
}

// All fields count from zero.
struct Position {
  size_t line = 0;                         // In assembly text.
  size_t column = 0;                       // In assembly text.
  size_t index = 0;                        // A byte of assembly text, or a word of a binary.
  std::optional<size_t> instruction = {};  // For a rule that an instruction breaks.
};

struct Diagnostic {
  ErrorKind kind = ErrorKind::Internal;
  std::string message;
  Position position = {};
};

// A value, or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Diagnostic error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Diagnostic& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Diagnostic> state_;
};

}  // namespace spur
