#include "text/text_buffer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace spur::text {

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
