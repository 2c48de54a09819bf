// Runs the test, at most once on the same words, and perhaps before its verdict is needed.
#pragma once

#include <future>
#include <map>

#include "spur/reduce.hpp"

namespace spur::reduction {

// Stands for a module's words: their number and their hash.
using Fingerprint = std::pair<size_t, size_t>;

Fingerprint fingerprint(std::span<const uint32_t> words);

class Judge {
 public:
  Judge(const InterestingnessTest& test, bool uses_threads)
      : test_(test), launch_(uses_threads ? std::launch::async : std::launch::deferred) {}

  // Begins the test on a thread of its own, if it uses threads.
  void start(Fingerprint key, std::span<const uint32_t> words);
  // Waits for a test that was started.
  bool verdict(Fingerprint key);
  // Waits for all of them, and keeps their verdicts in case they are asked for later.
  void drain();

  // Whether verdict() was called. Unlike what was started, this is the same for any number of jobs.
  bool has_ruled_on(Fingerprint key) const;
  uint64_t tests() const { return cases_.size(); }

 private:
  struct Case {
    std::future<bool> running;
    bool is_interesting = false;
    bool is_ruled_on = false;
  };

  const InterestingnessTest& test_;
  std::launch launch_;
  std::map<Fingerprint, Case> cases_;
  std::vector<Case*> started_;
};

}  // namespace spur::reduction
