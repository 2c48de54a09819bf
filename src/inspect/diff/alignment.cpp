// Short stretches are aligned exactly, by dynamic programming. Long ones are first cut at the items
// that are unique on both sides, as in patience diff.
#include "inspect/diff/alignment.hpp"

#include <algorithm>

#include "support/hash_index.hpp"

namespace spur::inspect {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
// Bounds the cost per item of exact alignment.
constexpr uint32_t kWindow = 256;
// Each level of cuts reads every item once more.
constexpr uint32_t kMaxCutDepth = 6;

// The longest run of `pairs` that ascends on both sides.
std::vector<Pair> longest_ascent(std::vector<Pair> pairs) {
  // Descending among equals, so that a run takes at most one partner of each left item.
  std::ranges::sort(pairs, {}, [](Pair pair) { return uint64_t{pair.left} << 32 | ~pair.right; });
  std::vector<uint32_t> ends;  // Of the best run of each length.
  std::vector<uint32_t> previous(pairs.size());
  for (uint32_t i = 0; i < pairs.size(); ++i) {
    const auto place = std::ranges::lower_bound(ends, pairs[i].right, {},
                                                [&](uint32_t end) { return pairs[end].right; });
    previous[i] = place == ends.begin() ? kNone : place[-1];
    (place == ends.end() ? ends.emplace_back() : *place) = i;
  }
  std::vector<Pair> run;
  for (uint32_t at = ends.empty() ? kNone : ends.back(); at != kNone; at = previous[at])
    run.push_back(pairs[at]);
  std::ranges::reverse(run);
  return run;
}

class Aligner {
 public:
  explicit Aligner(std::span<const Likeness> likenesses) : likenesses_(likenesses) {}

  std::vector<Pair> run(Range left, Range right) && {
    align_stretch(left, right, 0);
    return std::move(pairs_);
  }

 private:
  uint32_t weight(uint32_t left, uint32_t right) const {
    if (likenesses_[0].left[left] != likenesses_[0].right[right]) return 0;
    uint32_t total = 0;
    for (const Likeness& likeness : likenesses_) {
      const Key key = likeness.left[left];
      total += key != kNoKey && key == likeness.right[right] ? likeness.weight : 0;
    }
    return total;
  }

  bool are_identical(uint32_t left, uint32_t right) const {
    return std::ranges::all_of(likenesses_, [&](const Likeness& likeness) {
      return likeness.left[left] == likeness.right[right];
    });
  }

  void align_stretch(Range left, Range right, uint32_t depth) {
    const auto both_remain = [&] { return left.size() != 0 && right.size() != 0; };
    while (both_remain() && are_identical(left.first, right.first))
      pairs_.push_back({left.first++, right.first++});
    const uint32_t left_end = left.end;
    for (; both_remain() && are_identical(left.end - 1, right.end - 1); --right.end) --left.end;

    if (fits_window(left, right) || depth == kMaxCutDepth || !cut(left, right, depth)) {
      while (both_remain()) align_window(left, right);
    }
    while (left.end < left_end) pairs_.push_back({left.end++, right.end++});
  }

  static bool fits_window(Range left, Range right) {
    return std::min(left.size(), right.size()) <= kWindow / 8 ||
           uint64_t{left.size()} * right.size() <= uint64_t{kWindow} * kWindow;
  }

  // False if there is nowhere to cut.
  bool cut(Range left, Range right, uint32_t depth) {
    std::vector<Pair> candidates;
    for (const Likeness& likeness : likenesses_) {
      for (const Pair pair : unique_pairs(likeness, left, right)) {
        if (weight(pair.left, pair.right) != 0) candidates.push_back(pair);
      }
    }
    if (candidates.empty()) return false;
    for (const Pair anchor : longest_ascent(std::move(candidates))) {
      align_stretch({left.first, anchor.left}, {right.first, anchor.right}, depth + 1);
      pairs_.push_back(anchor);
      left.first = anchor.left + 1;
      right.first = anchor.right + 1;
    }
    align_stretch(left, right, depth + 1);
    return true;
  }

  // Aligns the start of both ranges and advances them. Unless the window holds all that remains,
  // only its first half is trusted.
  void align_window(Range& left, Range& right) {
    const bool is_last = fits_window(left, right);
    const uint32_t rows = is_last ? left.size() : std::min(left.size(), kWindow);
    const uint32_t columns = is_last ? right.size() : std::min(right.size(), kWindow);
    best_.assign((size_t{rows} + 1) * (columns + 1), 0);
    const auto best = [&](size_t row, size_t column) -> uint32_t& {
      return best_[row * (columns + 1) + column];
    };
    const auto gain = [&](uint32_t row, uint32_t column) {
      return weight(left.first + row, right.first + column);
    };
    for (uint32_t row = rows; row-- > 0;) {
      for (uint32_t column = columns; column-- > 0;) {
        best(row, column) = std::max({best(row + 1, column), best(row, column + 1),
                                      best(row + 1, column + 1) + gain(row, column)});
      }
    }

    uint32_t row = 0;
    uint32_t column = 0;
    while (row < rows && column < columns && (is_last || row + column < kWindow)) {
      const uint32_t here = gain(row, column);
      if (here != 0 && best(row, column) == best(row + 1, column + 1) + here) {
        pairs_.push_back({left.first + row++, right.first + column++});
      } else if (best(row + 1, column) != best(row, column + 1)) {
        ++(best(row + 1, column) > best(row, column + 1) ? row : column);
      } else {
        ++(left.size() - row > right.size() - column ? row : column);
      }
    }
    left.first += row;
    right.first += column;
  }

  std::span<const Likeness> likenesses_;
  std::vector<Pair> pairs_;
  // The greatest weight that can be had from each place in the window on.
  std::vector<uint32_t> best_;
};

}  // namespace

std::vector<Pair> unique_pairs(const Likeness& likeness, Range left, Range right) {
  constexpr uint32_t kRepeated = kNone - 1;
  HashIndex firsts;  // One more than the offset at which the left range first has each key.
  firsts.reset(left.size());
  std::vector<uint32_t> partners(left.size(), kNone);
  const auto has = [&](Key key) {
    return [&, key](uint32_t item) { return likeness.left[left.first + item - 1] == key; };
  };
  for (uint32_t offset = 0; offset < left.size(); ++offset) {
    const Key key = likeness.left[left.first + offset];
    if (key == kNoKey) continue;
    uint32_t& first = firsts.find_or_add(static_cast<uint32_t>(key), has(key));
    if (first == 0) {
      first = offset + 1;
    } else {
      partners[first - 1] = kRepeated;
    }
  }
  for (uint32_t at = right.first; at < right.end; ++at) {
    const Key key = likeness.right[at];
    if (const uint32_t first = firsts.find(static_cast<uint32_t>(key), has(key)))
      partners[first - 1] = partners[first - 1] == kNone ? at : kRepeated;
  }
  std::vector<Pair> pairs;
  for (uint32_t offset = 0; offset < left.size(); ++offset) {
    if (partners[offset] < kRepeated) pairs.push_back({left.first + offset, partners[offset]});
  }
  return pairs;
}

std::vector<Pair> align(std::span<const Likeness> likenesses, Range left, Range right) {
  return Aligner(likenesses).run(left, right);
}

}  // namespace spur::inspect
