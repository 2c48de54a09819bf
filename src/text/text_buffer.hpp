// A growing piece of text, for the many tiny appends that disassembly makes.
#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace spur::text {

class TextBuffer {
 public:
  explicit TextBuffer(size_t expected_size = 0) { grow(expected_size); }
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;

  size_t size() const { return end_ - storage_.data(); }
  std::string_view view(size_t first = 0) const {
    return {storage_.data() + first, size() - first};
  }
  std::string_view view(size_t first, size_t count) const {
    return {storage_.data() + first, count};
  }
  std::span<char> characters(size_t first) { return {storage_.data() + first, end_}; }

  void put(char c) {
    char* const at = room(1);
    *at = c;
    end_ = at + 1;
  }
  void put(std::string_view text) {
    char* const first = room(text.size());
    std::memcpy(first, text.data(), text.size());
    end_ = first + text.size();
  }
  // Like put(), for a name of the grammar or a view of another TextBuffer. The slack after
  // those lets it copy a fixed amount.
  void put_buffered(std::string_view text) {
    if (text.size() > kSlack) return put(text);
    char* const first = room(kSlack);
    std::memcpy(first, text.data(), kSlack);
    end_ = first + text.size();
  }
  void pad(size_t count, char fill = ' ') {
    char* const first = room(count);
    std::memset(first, fill, kSlack);
    if (count > kSlack) std::memset(first, fill, count);
    end_ = first + count;
  }
  // Takes the arguments of std::to_chars.
  template <typename Number, typename... Style>
  void put_number(Number number, Style... style) {
    char* const first = room(kSlack);
    end_ = std::to_chars(first, first + kSlack, number, style...).ptr;
  }
  void put_number(uint32_t number) {
    if (number >= kEightDigits) [[unlikely]]
      return put_number(uint64_t{number});
    const uint64_t digits = spread_digits(number);
    const int leading_zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
    const uint64_t characters = (digits | 0x3030303030303030) >> leading_zeros * 8;
    char* const first = room(sizeof characters);
    std::memcpy(first, &characters, sizeof characters);
    end_ = first + (sizeof characters - leading_zeros);
  }
  void put_hex(uint64_t number, size_t min_digits);

  void truncate(size_t size) { end_ = storage_.data() + size; }
  std::string take() &&;

 private:
  // Enough for any number. This much can always be read or written past the end.
  static constexpr size_t kSlack = 32;

  static constexpr uint32_t kEightDigits = 100'000'000;

  // Eight decimal digits, a byte each with the first lowest, found by halving all parts at once.
  // Ids are most of a disassembly, and this takes no branch on their length.
  static uint64_t spread_digits(uint32_t number) {
    const uint64_t fours = number / 10'000 | uint64_t{number % 10'000} << 32;
    const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007F0000007F;
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
  }

  char* room(size_t count) {
    if (count > static_cast<size_t>(limit_ - end_)) [[unlikely]]
      grow(size() + count);
    return end_;
  }
  void grow(size_t wanted);

  std::string storage_;
  char* end_ = storage_.data();
  char* limit_ = end_;
};

}  // namespace spur::text
