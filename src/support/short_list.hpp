// A list of plain data with a small, fixed capacity. Unlike a Vec, it is plain data itself.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "support/check.hpp"

namespace spur {

template <typename T, uint32_t kCapacity>
class ShortList {
 public:
  ShortList() {}  // NOLINT(modernize-use-equals-default): the items are left unset.
  ShortList(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }
  const T& back() const { return (*this)[size_ - 1]; }
  const T& operator[](uint32_t index) const {
    SPUR_ASSERT(index < size_);
    return items_[index];
  }

  void push_back(T item) {
    SPUR_ASSERT(size_ < kCapacity);
    items_[size_++] = item;
  }

 private:
  uint32_t size_ = 0;
  union {
    T items_[kCapacity];
  };
};

}  // namespace spur
