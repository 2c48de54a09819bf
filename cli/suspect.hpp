// A pipeline that may change what a module does: whether it does, where, and on how small a module.
#pragma once

#include "spur/check.hpp"
#include "spur/optimize.hpp"

namespace spur::cli {

class Suspect {
 public:
  Suspect(Pipeline pipeline, OptimizeOptions settings);

  Result<CheckReport> compare(std::span<const uint32_t> before,
                              std::span<const uint32_t> after) const;
  // Whether a quick check finds that the pipeline changes `module`. Threads may share it.
  bool changes(std::span<const uint32_t> module) const;

  // These are for a module that compare() finds changed.
  // As in "'--ccp' on function 'main'".
  std::string name_culprit(std::span<const uint32_t> module) const;
  std::vector<uint32_t> reduce(std::span<const uint32_t> module) const;

 private:
  bool changes(std::span<const uint32_t> module, const OptimizeOptions& settings,
               uint64_t steps) const;

  Pipeline pipeline_;
  OptimizeOptions settings_;
  CheckOptions checking_;
};

}  // namespace spur::cli
