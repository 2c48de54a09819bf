// A quick estimate, in 32-bit registers for each invocation, of what a function and each of its
// loops keep alive. A value counts from its definition to its last use in structured order.
#pragma once

#include "analysis/cfg.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// A snapshot of the graph. The peaks are found when they are first asked for.
class RegisterDemand {
 public:
  explicit RegisterDemand(const Cfg& cfg);

  // None for what GPUs keep elsewhere: Booleans, handles, and what is loaded from uniform memory
  // or computed from that with integers.
  uint32_t of(Inst value) const { return registers_[value]; }
  // How far the loop's peak is below the function's, or below `floor` if that is higher.
  uint32_t headroom(Block loop_header, uint32_t floor);

 private:
  uint32_t count_registers(Inst value) const;
  void find_peaks();

  const Cfg& cfg_;
  SideTable<uint32_t> registers_;
  Vec<uint32_t, 32> peaks_;  // Of each block, or of the loop that it heads.
  uint32_t peak_ = 0;
};

}  // namespace spur::ir
