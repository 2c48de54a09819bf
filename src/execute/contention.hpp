// Notices if a run may depend on the order of its invocations: two reach the same word with no
// barrier in between, and one of them writes it. Atomic accesses count too.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace spur::execute {

class Object;

class Contention {
 public:
  bool is_found() const { return is_found_; }

  void note_access(const Object& object, uint64_t offset, uint32_t invocation, bool writes) {
    if (is_found_) return;
    Word& word = words_.try_emplace({&object, offset / 4}, Word{invocation}).first->second;
    word.is_shared |= word.first_invocation != invocation;
    word.is_written |= writes;
    is_found_ = word.is_shared && word.is_written;
  }
  void note_barrier() { words_.clear(); }

 private:
  struct Word {
    uint32_t first_invocation;
    bool is_shared = false;
    bool is_written = false;
  };

  std::map<std::pair<const Object*, uint64_t>, Word> words_;
  bool is_found_ = false;
};

}  // namespace spur::execute
