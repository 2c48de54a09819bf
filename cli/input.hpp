// A file that a command reads, and the errors that point into it.
#pragma once

#include "messages.hpp"
#include "spur/text.hpp"

namespace spur::cli {

// Without its byte order mark. Throws a Failure for a file that is not text.
std::string read_text(const std::string& path);
// Those of a text file that are not blank, without the spaces around them.
std::vector<std::string> read_lines(const std::string& path);

class Input {
 public:
  // "-" is standard input. Throws if the file cannot be read, or is empty.
  explicit Input(const std::string& path);

  const std::string& name() const { return name_; }
  std::string_view contents() const { return contents_; }
  bool is_text() const;

  // From a binary, a hexadecimal dump or assembly. Numeric ids are kept, so that messages about
  // the module match its text. Only once: it gives up the contents of a binary.
  std::span<const uint32_t> read_module(std::optional<TargetEnv> env = {});

  // Places a diagnostic about the contents, or about the module's words.
  InputError locate(const Diagnostic& diagnostic) const;

  // The value; or throws the error, located.
  template <typename T>
  T check(Result<T> result) const {
    if (!result) throw locate(result.error());
    return std::move(*result);
  }

 private:
  InputError locate_in_text(InputError error, size_t line, std::optional<size_t> column) const;

  std::string name_;
  std::string contents_;
  std::vector<uint32_t> words_;
};

}  // namespace spur::cli
