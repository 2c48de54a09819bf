// Copies only the part of a function that one call can run, given its constant arguments. A
// function of N modes that is called N times then takes linear space, not N * N.
#pragma once

#include <vector>

#include "analysis/cfg.hpp"
#include "fold/folder.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {

// Serves as long as the function does not change. It must be structured, and have no unreachable
// code but stubs.
class Specializer {
 public:
  Specializer(ir::Function function, const fold::Folder& folder);

  // A new function with the same signature, or null if the call has no constant argument.
  ir::Function specialize(ir::Call call);

  // Unsigned, and with both ends.
  struct Range {
    uint64_t low;
    uint64_t high;
    bool contains(uint64_t value) const { return low <= value && value <= high; }
  };
  // A new function that serves the calls whose integer argument lies in `range`, or null if more
  // than `most` instructions would remain.
  ir::Function narrow(uint32_t parameter, Range range, uint64_t most);

 private:
  class Walk;
  class Copier;
  static constexpr uint32_t kNone = ir::Cfg::kNone;

  // What holds for a block in every call. Blocks are named by their place in structured order.
  struct Shape {
    ir::Block block;
    uint32_t merged_header;
    bool is_loop_header;
    bool is_continue_target;
    bool can_decide;
  };
  // What holds for it in one call.
  struct Fate {
    uint32_t edges = 0;       // How many of those that can be taken lead to it.
    uint32_t source = kNone;  // Where the last of them comes from.
    uint32_t taken = kNone;   // Its only successor, if it has just one.
    uint32_t home = kNone;  // The block whose copy takes its instructions; kNone if it never runs.
    uint32_t last = kNone;  // Of a home: the block whose branch ends the copy.
    bool jumps = false;     // Its branch becomes a jump, and any selection merge goes.
    bool drops_cases = false;  // Its switch keeps only the cases within the range.
  };
  struct Survivor {
    ir::Inst inst;
    uint32_t home;
  };

  ir::Function function_;
  const fold::Folder& folder_;
  std::vector<Shape> shapes_;  // Empty if the function cannot be specialized.
};

}  // namespace spur::passes
