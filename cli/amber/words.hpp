// A script as lines of words. Comments go, and a backslash joins a line to the next.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace spur::cli::amber {

struct ScriptError {
  size_t line;  // From 1.
  std::string message;
};

// Every function that finds something else than it wants throws a ScriptError.
class Words {
 public:
  explicit Words(std::string_view text, size_t line = 1) : rest_(text), line_(line) {}

  size_t line() const { return line_; }
  // Moves to the next word, on whatever line. False if there is none.
  bool skip_blank_lines();

  // These stay on the line. The word is empty at its end.
  std::string_view peek();
  bool accept(std::string_view word);
  void expect(std::string_view word);
  std::string_view take(std::string_view what);
  uint32_t take_count(std::string_view what);
  void end_line();

  // Whether END comes next, on whatever line. It is taken.
  bool accept_end();
  // The lines after this one, untouched, up to one that holds only END.
  std::string_view take_text();
  // The same, up to a line that opens a section of VkScript, or the end.
  std::string_view take_section();

  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<const Args&...> format, const Args&... args) const {
    throw ScriptError{line_, fmt::vformat(format, fmt::make_format_args(args...))};
  }
  // For the next word.
  [[noreturn]] void unexpected(std::string_view wanted);

 private:
  std::string_view take_line();

  std::string_view rest_;
  size_t line_;
};

}  // namespace spur::cli::amber
