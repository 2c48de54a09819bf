// An open-addressing index of non-zero 32-bit items. The caller owns the keys: it supplies each
// key's hash and a test for whether a stored item matches.
#pragma once

#include <bit>
#include <utility>

#include "support/vec.hpp"

namespace spur {

class HashIndex {
 public:
  // Empties the index and makes room for `expected` items.
  void reset(uint32_t expected) {
    slots_.clear();
    slots_.resize(std::bit_ceil(size_t{expected} * 2 + 16));
    room_ = slots_.size() / 2;
  }

  // Returns 0 if no item matches.
  template <typename Matches>
  uint32_t find(uint32_t hash, Matches&& matches) const {
    return slots_.empty() ? 0 : slots_.data()[probe(hash, matches)].item;
  }

  // The matching item's cell, or a new cell that holds 0 and that the caller must fill.
  template <typename Matches>
  uint32_t& find_or_add(uint32_t hash, Matches&& matches) {
    if (room_ == 0) [[unlikely]]
      grow();
    Slot& slot = slots_.data()[probe(hash, matches)];
    if (slot.item == 0) {
      slot.hash = hash;
      --room_;
    }
    return slot.item;
  }

 private:
  static constexpr uint32_t kInlineSlots = 128;

  struct Slot {
    uint32_t hash;
    uint32_t item;
  };

  template <typename Matches>
  uint32_t probe(uint32_t hash, Matches&& matches) const {
    const uint32_t mask = slots_.size() - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
      const Slot& slot = slots_.data()[at];
      if (slot.item == 0 || (slot.hash == hash && matches(slot.item))) return at;
    }
  }

  [[gnu::noinline]] void grow() {
    if (slots_.empty()) return reset(kInlineSlots / 4);
    const Vec<Slot, kInlineSlots> old = std::move(slots_);
    slots_.resize(size_t{old.size()} * 4);
    room_ = (slots_.size() - old.size()) / 2;
    for (const Slot& slot : old) {
      if (slot.item != 0) slots_[probe(slot.hash, [](uint32_t) { return false; })] = slot;
    }
  }

  Vec<Slot, kInlineSlots> slots_;
  uint32_t room_ = 0;  // How many more items fit before it is half full.
};

}  // namespace spur
