// A vector of plain data whose first elements need no allocation. Most modules are small, so most
// worklists never leave the stack.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>

#include "support/check.hpp"

namespace spur {

class VecStorage {
 protected:
  VecStorage(void* data, uint32_t capacity) : data_(data), capacity_(capacity) {}

  // Makes room for at least `wanted` elements, or throws std::bad_alloc.
  void grow(void* inline_data, size_t wanted, size_t element_size);
  void shrink(size_t element_size);

  void* data_;
  uint32_t size_ = 0;
  uint32_t capacity_;
};

template <typename T, uint32_t kInline = 16>
class Vec : VecStorage {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  Vec() : VecStorage(inline_, kInline) {}
  explicit Vec(size_t size) : Vec() { resize(size); }
  Vec(size_t size, T value) : Vec() { resize(size, value); }
  Vec(std::initializer_list<T> items) : Vec() { append({items.begin(), items.size()}); }
  Vec(const Vec& other) : Vec() { append(other); }
  Vec(Vec&& other) noexcept : Vec() { take(other); }
  ~Vec() { release(); }

  Vec& operator=(const Vec& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  Vec& operator=(Vec&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }

  uint32_t size() const { return size_; }
  uint32_t room() const { return capacity_ - size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(data_); }
  const T* data() const { return static_cast<const T*>(data_); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](size_t index) {
    SPUR_ASSERT(index < size_);
    return data()[index];
  }
  const T& operator[](size_t index) const {
    SPUR_ASSERT(index < size_);
    return data()[index];
  }

  bool contains(const T& wanted) const {
    for (const T& item : *this) {
      if (item == wanted) return true;
    }
    return false;
  }

  void reserve(size_t capacity) {
    if (capacity > capacity_) [[unlikely]]
      grow(inline_, capacity, sizeof(T));
  }
  void give_back_room() {
    if (data_ != inline_) shrink(sizeof(T));
  }
  void push_back(T item) {
    reserve(size_t{size_} + 1);
    data()[size_++] = item;
  }
  T pop() {
    SPUR_ASSERT(size_ > 0);
    return data()[--size_];
  }
  // Adds `count` elements for the caller to fill in.
  T* extend(size_t count) {
    reserve(size_ + count);
    T* added = end();
    size_ += static_cast<uint32_t>(count);
    return added;
  }
  // For a loop that has reserved all the room it needs.
  T* extend_within_capacity(uint32_t count = 1) {
    return data() + std::exchange(size_, size_ + count);
  }
  void append(std::span<const T> items) {
    if (!items.empty()) std::memcpy(extend(items.size()), items.data(), items.size_bytes());
  }
  void resize(size_t size) {
    if constexpr (std::is_trivially_default_constructible_v<T>) {
      reserve(size);
      if (size > size_) std::memset(end(), 0, (size - size_) * sizeof(T));
      size_ = static_cast<uint32_t>(size);
    } else {
      resize(size, T{});
    }
  }
  void resize(size_t size, T value) {
    reserve(size);
    T* items = data();
    for (size_t i = size_; i < size; ++i) items[i] = value;
    size_ = static_cast<uint32_t>(size);
  }
  void assign(size_t size, T value) {
    clear();
    resize(size, value);
  }
  void clear() { size_ = 0; }
  template <typename Predicate>
  void erase_if(Predicate&& goes) {
    uint32_t kept = 0;
    for (const T& item : *this) {
      if (!goes(item)) data()[kept++] = item;
    }
    size_ = kept;
  }

 private:
  void release() {
    if (data_ != inline_) std::free(data_);
    data_ = inline_;
    capacity_ = kInline;
  }
  void take(Vec& other) {
    size_ = other.size_;
    if (other.data_ == other.inline_) {
      std::memcpy(inline_, other.inline_, size_ * sizeof(T));
    } else {
      data_ = other.data_;
      capacity_ = other.capacity_;
      other.data_ = other.inline_;
      other.capacity_ = kInline;
    }
    other.size_ = 0;
  }

  alignas(T) unsigned char inline_[kInline == 0 ? 1 : kInline * sizeof(T)];
};

}  // namespace spur
