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
  const size_t digits = (std::bit_width(number | 1) + 3) / 4;
  if (digits < min_digits) pad(min_digits - digits, '0');
  put_number(number, 16);
}

std::string TextBuffer::take() && {
  storage_.resize(size());
  return std::move(storage_);
}

void TextBuffer::grow(size_t wanted) {
  const size_t used = size();
  storage_.resize(std::max(wanted, storage_.size() * 2) + kSlack);
  end_ = storage_.data() + used;
  limit_ = storage_.data() + storage_.size() - kSlack;
}

}  // namespace spur::text
