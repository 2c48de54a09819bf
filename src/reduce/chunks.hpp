// Which of a finder's opportunities to apply next: all of them, then halves, quarters and so on.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

namespace spur::reduction {

// Each sweep goes from the end of the list to its start. Uses then go before their definitions, and
// a chunk that succeeds does not move those still to come.
class Chunks {
 public:
  struct Range {
    size_t first;
    size_t end;
  };

  // Stops short of a sweep that would take more than `most_per_sweep` chunks.
  explicit Chunks(size_t most_per_sweep) : most_per_sweep_(most_per_sweep) {}

  // `count` is the length of the list now.
  std::optional<Range> next(size_t count) {
    end_ = std::min(end_, count);
    if (end_ == 0 && !begin_sweep(count)) return std::nullopt;
    const Range range = {end_ - std::min(end_, size_), end_};
    end_ = range.first;
    return range;
  }

  bool stopped_short() const { return stopped_short_; }

 private:
  bool begin_sweep(size_t count) {
    if (count == 0 || size_ == 1) return false;
    size_ = size_ == 0 ? count : (std::min(size_, count) + 1) / 2;
    end_ = count;
    stopped_short_ = count / size_ > most_per_sweep_;
    return !stopped_short_;
  }

  size_t most_per_sweep_;
  size_t size_ = 0;
  size_t end_ = 0;
  bool stopped_short_ = false;
};

}  // namespace spur::reduction
