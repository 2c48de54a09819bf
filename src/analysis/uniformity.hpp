// Which values are certainly the same in all the invocations that run a function together.
#pragma once

#include "analysis/cfg.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// A snapshot. Uniformity starts at constants, uniform blocks and push constants.
class Uniformity {
 public:
  explicit Uniformity(const Cfg& cfg);

  bool is_uniform(Inst value) const { return !value.is_undef() && !divergent_.contains(value); }

 private:
  // Values that may differ, and blocks that only some invocations may run.
  InstSet divergent_;
};

}  // namespace spur::ir
