#include "text/text_buffer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace spur::text {

constinit const std::array<uint32_t, 10'000> kSmallNumbers = [] {
  std::array<uint32_t, 10'000> all{'0'};
  for (uint32_t number = 1; number < all.size(); ++number) {
    for (uint32_t rest = number; rest != 0; rest /= 10)
      all[number] = all[number] << 8 | ('0' + rest % 10);
  }
  return all;
}();

void TextBuffer::put_hex(uint64_t number, size_t min_digits) {
  for (size_t digits = (std::bit_width(number | 1) + 3) / 4; digits < min_digits; ++digits)
    put('0');
  put_number(number, 16);
}

std::unique_ptr<char[]> TextBuffer::release() && {
  *end_ = '\0';
  return std::move(storage_);
}

void TextBuffer::grow(size_t wanted) {
  const size_t capacity = std::max<size_t>(wanted, (limit_ - storage_.get()) * 2);
  auto grown = std::make_unique_for_overwrite<char[]>(capacity + kSlack);
  end_ = std::copy(storage_.get(), end_, grown.get());
  limit_ = grown.get() + capacity;
  storage_ = std::move(grown);
}

}  // namespace spur::text
