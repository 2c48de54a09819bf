// Lines up two sequences whose items are described by hashes, in near-linear time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace spur::inspect {

using Key = uint64_t;
// Says that an item lacks the feature. It equals no key, not even itself.
inline constexpr Key kNoKey = 0;

constexpr Key mix(Key state, Key more) {
  const Key product = (state * 0xD6E8FEB86659FD93 + more + 1) * 0x9E3779B97F4A7C15;
  return product ^ product >> 29;
}

// One way in which items can be alike, with a key for each item of each sequence.
struct Likeness {
  std::span<const Key> left;
  std::span<const Key> right;
  uint32_t weight = 1;
};

struct Range {
  uint32_t first;
  uint32_t end;
  uint32_t size() const { return end - first; }
};

struct Pair {
  uint32_t left;
  uint32_t right;
  bool operator==(const Pair&) const = default;
};

// The items whose key occurs exactly once in each range, in the order of the left.
std::vector<Pair> unique_pairs(const Likeness& likeness, Range left, Range right);

// Pairs that ascend on both sides and have a great total weight. Each has the first likeness.
std::vector<Pair> align(std::span<const Likeness> likenesses, Range left, Range right);

}  // namespace spur::inspect
