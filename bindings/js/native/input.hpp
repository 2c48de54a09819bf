// A module that JavaScript has handed in, and the diagnostics that point into it.
#pragma once

#include "spur/validate.hpp"
#include "values.hpp"

namespace spur::js {

// A failure, with its diagnostic as JavaScript gets it.
struct Rejection {
  ErrorKind kind;
  val diagnostic;
};

// A string, or the bytes of a file.
std::string contents_of(const val& value, const std::string& name);

// Without its lines, if the input is not at hand.
val diagnostic_of(const Diagnostic& diagnostic);
val source_of(const SourceLocation& source);

class Input {
 public:
  // Takes a binary, a hexadecimal dump or assembly, as the program does.
  Input(const val& value, const std::string& name, std::optional<TargetEnv> env = {});

  std::span<const uint32_t> words() const { return words_; }
  val locate(const ValidationError& error) const;

  template <typename T>
  T check(Result<T> result) const {
    if (!result) reject(result.error());
    return std::move(*result);
  }

 private:
  [[noreturn]] void reject(const Diagnostic& diagnostic) const;
  std::optional<uint32_t> line_of(std::optional<size_t> instruction) const;

  std::string name_;
  std::vector<uint32_t> lines_;  // Empty unless it was assembly.
  std::vector<uint32_t> words_;
};

}  // namespace spur::js
