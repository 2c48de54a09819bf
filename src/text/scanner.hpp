// Splits assembly into tokens. A token runs up to a space or a comment that is not inside quotes.
#pragma once

#include <bit>

#include "support/failure.hpp"
#include "text/characters.hpp"

namespace spur::text {

// The line and the column of a byte of `text`.
Position position_in(std::string_view text, size_t index);

class Scanner {
 public:
  explicit Scanner(std::string_view text);

  // Empty at the end of the text.
  std::string_view peek() const { return token_; }
  // The first character after the current token that is not space or comment; 0 if there is none.
  char following() const { return next_ == end_ ? '\0' : *next_; }

  std::string_view take() {
    const std::string_view taken = token_;
    advance();
    return taken;
  }
  // Takes only the first `size` characters; the rest become a token of their own.
  std::string_view take_prefix(size_t size);

  // `token` is a view of the text.
  template <typename... Args>
  [[noreturn]] void reject(std::string_view token, fmt::format_string<const Args&...> format,
                           const Args&... args) const {
    fail_at(ErrorKind::InvalidText, position_in({begin_, end_}, token.data() - begin_), format,
            args...);
  }

 private:
  static constexpr uint64_t kEachByte = 0x0101010101010101;

  // Sets the top bit of the first byte that is less than `limit`, and of no byte before it.
  static constexpr uint64_t mark_less(uint64_t bytes, char limit) {
    return (bytes - kEachByte * limit) & ~bytes & kEachByte * 0x80;
  }

  void advance() {
    const char* const first = next_;
    const char* last = skip_ordinary(first);
    if (last == end_ || !is_space(*last)) [[unlikely]]
      last = find_token_end(last);
    token_ = {first, last};
    next_ = skip_blanks(last);
  }

  // Eight bytes at a time, up to anything that might end a token or begin a string.
  const char* skip_ordinary(const char* at) const {
    for (; end_ - at >= 8; at += 8) {
      const auto bytes = load<uint64_t>(at);
      const uint64_t marks = mark_less(bytes, '"' + 1) | mark_less(bytes ^ kEachByte * ';', 1);
      if (marks != 0) return at + std::countr_zero(marks) / 8;
    }
    return at;
  }

  const char* skip_blanks(const char* at) const {
    // Usually one space, or a line break and an indent.
    if (end_ - at > 16 && is_space(*at)) [[likely]] {
      ++at;
      if (*at == ' ') at += leading_spaces(at);
      if (*at == ' ') at += leading_spaces(at) & 7;
      if (*at > ' ' && *at != ';') return at;
    }
    return skip_blanks_and_comments(at);
  }

  static int leading_spaces(const char* at) {
    return std::countr_zero(load<uint64_t>(at) ^ kEachByte * ' ') / 8;
  }

  const char* skip_blanks_and_comments(const char* at) const;
  const char* find_token_end(const char* at) const;
  const char* find_closing_quote(const char* opening) const;

  const char* begin_;
  const char* end_;
  const char* next_;
  std::string_view token_;
};

// A token as a message shows it: in quotes, cut short, and with no character that is not printable.
std::string quoted(std::string_view token);

}  // namespace spur::text
