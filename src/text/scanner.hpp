// Splits assembly into tokens. A token runs up to a space or a comment that is not inside quotes.
#pragma once

#include <array>
#include <bit>
#include <string>

#include "support/failure.hpp"
#include "text/characters.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace spur::text {

// The line and the column of a byte of `text`.
Position position_in(std::string_view text, size_t index);

// A token as a message shows it: in quotes, cut short, and with no character that is not printable.
std::string quoted(std::string_view token);

class Scanner {
 public:
  // This many bytes can be read from anywhere in a token, even at the end of the text.
  static constexpr size_t kWindow = 32;

  explicit Scanner(std::string_view text);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // The scanner's own copy, of which all tokens are views.
  std::string_view text() const { return {padded_.data(), end_}; }

  // Empty at the end of the text.
  std::string_view peek() const { return token_; }
  // The first character of the current token, and of the one after it. 0 where there is none.
  char first() const { return *token_.data(); }
  char following() const { return *next_; }

  [[gnu::always_inline]] std::string_view take() {
    const std::string_view taken = token_;
    advance();
    return taken;
  }
  // Takes only the first `size` characters; the rest become a token of their own.
  std::string_view take_prefix(size_t size);

  // Whether `part` of a token is what may follow the % of an id.
  static bool is_name(std::string_view part);

  template <typename... Args>
  [[noreturn, gnu::cold]] void reject(std::string_view token,
                                      fmt::format_string<const Args&...> format,
                                      const Args&... args) const {
    fail_at(ErrorKind::InvalidText, position_in(text(), token.data() - padded_.data()), format,
            args...);
  }

 private:
  using Lanes [[gnu::vector_size(16)]] = signed char;

  // A bit for each lane of a comparison's result.
  static uint64_t bits_of(Lanes matches) {
#ifdef __SSE2__
    return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
#else
    const auto halves = std::bit_cast<std::array<uint64_t, 2> >(matches & 1);
    constexpr uint64_t kGather = 0x0102040810204080;
    return halves[0] * kGather >> 56 | halves[1] * kGather >> 56 << 8;
#endif
  }

  // A bit for each byte of the window at `at` that passes `test`.
  template <typename Test>
  static uint64_t find_all(const char* at, Test test) {
    return bits_of(test(load<Lanes>(at))) | bits_of(test(load<Lanes>(at + sizeof(Lanes)))) << 16;
  }
  // Whatever might end a token or begin a string.
  static uint64_t find_stops(const char* at) {
    return find_all(at, [](Lanes c) { return (c <= '"') | (c == ';'); });
  }
  static uint64_t find_blanks(const char* at) {
    return find_all(at, [](Lanes c) { return (c == ' ') | (c == '\n'); });
  }

  // Most tokens fit in a window along with the blanks after them, and then their length, which a
  // processor cannot predict, decides no branch.
  [[gnu::always_inline]] void advance() {
    const char* const at = next_;
    const int size = std::countr_zero(find_stops(at) | uint64_t{1} << kWindow);
    const int gap = std::countr_one(find_blanks(at) >> size);
    const char* const next = at + size + gap;
    if (gap == 0 || *next <= ' ' || *next == ';') [[unlikely]]
      return advance_from(at + size);
    token_ = {at, static_cast<size_t>(size)};
    next_ = next;
  }

  // The next token is known to reach as far as `at`.
  void advance_from(const char* at);
  const char* skip_blanks_and_comments(const char* at) const;
  const char* find_closing_quote(const char* opening) const;

  std::string padded_;
  const char* end_;
  const char* next_;
  std::string_view token_;
};

}  // namespace spur::text
