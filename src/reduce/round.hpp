// One turn of every finder, as a sequence of candidates.
#pragma once

#include "binary/view.hpp"
#include "reduce/chunks.hpp"
#include "spur/reduce.hpp"

namespace spur::reduction {

struct Candidate {
  const Finder* finder;
  // Or why the edits broke down.
  Result<std::vector<uint32_t>> words;
};

// A small value, so that the driver can look ahead and then return to an earlier place.
class Round {
 public:
  Round(const Finders& finders, const ReduceOptions& options, size_t chunks_per_sweep)
      : finders_(finders),
        options_(&options),
        chunks_per_sweep_(chunks_per_sweep),
        chunks_(chunks_per_sweep) {}

  bool is_over() const { return finders_.empty(); }
  // Whether a finder's turn ended before its chunks were down to single opportunities.
  bool stopped_short() const { return stopped_short_; }

  // Applies the next chunk to a copy of `module`. Nothing if no candidate came of it.
  std::optional<Candidate> advance(const binary::View& module);

 private:
  bool apply_next_chunk(const Opportunities& opportunities);
  void end_turn();

  std::span<const std::shared_ptr<const Finder>> finders_;  // Those whose turn is not over.
  const ReduceOptions* options_;
  size_t chunks_per_sweep_;
  Chunks chunks_;
  bool stopped_short_ = false;
};

}  // namespace spur::reduction
