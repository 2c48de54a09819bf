// Splits assembly into tokens. A token runs up to a space or a comment that is not inside quotes.
#pragma once

#include <string>

#include "support/failure.hpp"
#include "support/vec.hpp"
#include "text/characters.hpp"

namespace spur::text {

// The line and the column of a byte of `text`.
Position position_in(std::string_view text, size_t index);

// A token as a message shows it: in quotes, cut short, and with no character that is not printable.
std::string quoted(std::string_view token);

class Scanner {
 public:
  // This many bytes can be read from anywhere in a token, even at the end of the text.
  static constexpr size_t kWindow = 64;

  explicit Scanner(std::string_view text);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // The scanner's own copy, of which all tokens are views.
  std::string_view text() const { return {padded_.data(), padded_.size() - kWindow}; }

  // Empty at the end of the text.
  std::string_view peek() const { return {padded_.data() + edge_[0], edge_[1] - edge_[0]}; }
  // The first character of the current token, and of the one after it. 0 where there is none.
  char first() const { return padded_[edge_[0]]; }
  char following() const { return padded_[edge_[2]]; }

  // Once this has given an empty token, the caller must take no more.
  std::string_view take() {
    const std::string_view taken = peek();
    edge_ += 2;
    return taken;
  }
  // Takes only the first `size` characters; the rest become a token of their own.
  std::string_view take_prefix(size_t size);

  template <typename... Args>
  [[noreturn, gnu::cold]] void reject(std::string_view token,
                                      fmt::format_string<const Args&...> format,
                                      const Args&... args) const {
    fail_at(ErrorKind::InvalidText, position_in(text(), token.data() - padded_.data()), format,
            args...);
  }

 private:
  bool is_in_token() const { return edges_.size() % 2 != 0; }
  void scan();
  size_t record_edges(size_t at, uint64_t blanks, size_t size);
  size_t skip_comment(size_t at);
  size_t skip_string(size_t at);

  std::string padded_;
  // The offsets at which tokens begin and end, alternately.
  Vec<uint32_t, 0> edges_;
  uint32_t* edge_;
};

}  // namespace spur::text
