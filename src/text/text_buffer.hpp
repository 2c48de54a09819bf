// A growing piece of text, for the many tiny appends that disassembly makes.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

namespace spur::text {

// The digits of each small number, padded with nulls.
extern const std::array<uint32_t, 10'000> kSmallNumbers;

inline constexpr size_t kMaxDigits = 10;

// Gives the end of what it wrote. Ids are most of a disassembly, and most ids are small.
inline char* write_number(char* at, uint32_t number) {
  if (number >= kSmallNumbers.size()) return std::to_chars(at, at + kMaxDigits, number).ptr;
  const uint32_t digits = kSmallNumbers[number];
  std::memcpy(at, &digits, sizeof digits);
  return at + (std::bit_width(digits | 1) + 7) / 8;
}

class TextBuffer {
 public:
  // Enough for any number. This much can always be read or written past the end.
  static constexpr size_t kSlack = 32;

  explicit TextBuffer(size_t expected_size = 0) { grow(expected_size); }

  size_t size() const { return end_ - storage_.get(); }
  std::string_view view(size_t first = 0) const { return {storage_.get() + first, size() - first}; }
  std::string_view view(size_t first, size_t count) const {
    return {storage_.get() + first, count};
  }
  std::span<char> characters(size_t first) { return {storage_.get() + first, end_}; }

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
  void put_number(uint32_t number) { end_ = write_number(room(kSlack), number); }
  void put_hex(uint64_t number, size_t min_digits);

  // For a run of writes with one check: make room, write from there, and say where that ended.
  char* room(size_t count) {
    if (count > static_cast<size_t>(limit_ - end_)) [[unlikely]]
      grow(size() + count);
    return end_;
  }
  void end_at(char* end) { end_ = end; }

  void truncate(size_t size) { end_ = storage_.get() + size; }
  // Gives up the text, with a null after it.
  std::unique_ptr<char[]> release() &&;

 private:
  void grow(size_t wanted);

  std::unique_ptr<char[]> storage_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

// For room that has been made, and text that has slack after it, as in put_buffered().
inline char* write_buffered(char* at, std::string_view text) {
  std::memcpy(at, text.data(), TextBuffer::kSlack);
  if (text.size() > TextBuffer::kSlack) [[unlikely]]
    std::memcpy(at, text.data(), text.size());
  return at + text.size();
}

// For room that has been made, and at most kSlack of them.
inline char* write_spaces(char* at, size_t count) {
  std::memset(at, ' ', TextBuffer::kSlack);
  return at + count;
}

}  // namespace spur::text
