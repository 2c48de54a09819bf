// The worklist that drives a dataflow analysis to its fixed point.
#pragma once

#include <utility>

#include "ir/side_table.hpp"

namespace spur::ir {

// Instructions or blocks, first in first out. Each waits at most once at a time.
template <typename Cursor>
class Worklist {
 public:
  explicit Worklist(Module& module) : waiting_(module) {}

  void push(Cursor item) {
    if (waiting_.insert(item)) queue_.push_back(item);
  }

  // `transfer` updates the facts of one item, and pushes those that depend on any that changed.
  template <typename Transfer>
  void solve(Transfer&& transfer) {
    while (!queue_.empty()) {
      const Vec<Cursor> round = std::exchange(queue_, {});
      for (const Cursor item : round) {
        waiting_.remove(item);
        transfer(item);
      }
    }
  }

 private:
  InstSet waiting_;
  Vec<Cursor> queue_;
};

}  // namespace spur::ir
