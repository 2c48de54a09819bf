#include "support/vec.hpp"

#include <algorithm>
#include <new>

namespace spur {

void VecStorage::grow(void* inline_data, size_t wanted, size_t element_size) {
  // Where size_t has 32 bits, the bytes run out first.
  const size_t most = std::min<size_t>(UINT32_MAX, PTRDIFF_MAX / element_size);
  if (wanted > most) throw std::bad_alloc();
  const size_t capacity = std::clamp<size_t>(size_t{capacity_} * 2 + 8, wanted, most);
  const bool on_heap = data_ != inline_data;
  void* grown = std::realloc(on_heap ? data_ : nullptr, capacity * element_size);
  if (grown == nullptr) throw std::bad_alloc();
  if (!on_heap) std::memcpy(grown, data_, size_ * element_size);
  data_ = grown;
  capacity_ = static_cast<uint32_t>(capacity);
}

void VecStorage::shrink(size_t element_size) {
  void* const shrunk = size_ != 0 ? std::realloc(data_, size_ * element_size) : nullptr;
  if (shrunk == nullptr) return;
  data_ = shrunk;
  capacity_ = size_;
}

}  // namespace spur
