// How deep constructs lie inside each other, which SPIR-V limits.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

inline constexpr uint32_t kMaxNesting = 1023;

// A snapshot, valid as long as `cfg` is.
class Nesting {
 public:
  explicit Nesting(const Cfg& cfg);

  // How many constructs would hold code that is put into the block.
  uint32_t of(Block block) const {
    if (Cfg::index(block) >= around_.size()) return 0;
    return around_[Cfg::index(block)] + (block.is_loop_header() ? 1 : 0);
  }
  uint32_t deepest() const { return deepest_; }

 private:
  Vec<uint32_t, 32> around_;
  uint32_t deepest_ = 0;
};

inline uint32_t deepest_nesting(Function function) {
  return function.entry().next() ? Nesting(Cfg::of(function)).deepest() : 0;
}

// False if the module has too few blocks to reach the limit, however they are put together.
inline bool may_nest_too_deep(const Module& module) {
  return module.features.is_structured() && module.bodies.size() > kMaxNesting;
}

}  // namespace spur::ir
