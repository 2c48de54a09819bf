// A growing piece of text, for the many tiny appends that disassembly makes.
#pragma once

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
    *room(1) = c;
    ++end_;
  }
  void put(std::string_view text) {
    std::memcpy(room(text.size()), text.data(), text.size());
    end_ += text.size();
  }
  // Like put(), for a view of another TextBuffer. Their slack lets it copy a fixed amount.
  void put_buffered(std::string_view text) {
    if (text.size() > kSlack) return put(text);
    std::memcpy(room(kSlack), text.data(), kSlack);
    end_ += text.size();
  }
  void pad(size_t count, char fill = ' ') {
    std::memset(room(count), fill, kSlack);
    if (count > kSlack) std::memset(end_, fill, count);
    end_ += count;
  }
  // Takes the arguments of std::to_chars.
  template <typename Number, typename... Style>
  void put_number(Number number, Style... style) {
    char* const first = room(kSlack);
    end_ = std::to_chars(first, first + kSlack, number, style...).ptr;
  }
  void put_hex(uint64_t number, size_t min_digits);

  void truncate(size_t size) { end_ = storage_.data() + size; }
  std::string take() &&;

 private:
  // Enough for any number. This much can always be read or written past the end.
  static constexpr size_t kSlack = 32;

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
