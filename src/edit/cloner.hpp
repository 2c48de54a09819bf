// Copies regions of code, for inlining, unrolling, peeling and unswitching. Copies keep their
// decorations and source locations; variables keep their names too.
#pragma once

#include "ir/side_table.hpp"

namespace spur::ir {

// A copy of one instruction, with the same operands.
Inst clone_before(Inst original, Inst place);

// The memory that a copy of the block takes, in instructions of ordinary length. Debug information
// is left out, since it must not change the code.
uint64_t copy_cost(Block block);

// Called before code is copied. Its debug instructions count against no limit on code, and outlast
// what folds away, so they can double with each level of calls. Once too many have been copied, the
// module loses all its bindings, since a part would leave stale values.
void limit_debug_copies(Module& module);

class Cloner {
 public:
  explicit Cloner(Module& module) : copies_(module) {}

  // In copies, uses of `original` become uses of `replacement`.
  void map(Inst original, Inst replacement) { copies_.set(original, replacement); }
  // The latest copy, or `original` itself if it was neither copied nor mapped.
  template <typename Cursor>
  Cursor operator[](Cursor original) const {
    const Inst copy = copies_[original];
    return copy ? Cursor(copy) : original;
  }

  // Places copies of `blocks` after `previous`, in its function, and returns the last. Branches and
  // phis that name blocks outside the region are copied as they are, for the caller to connect.
  Block clone_blocks(std::span<const Block> blocks, Block previous);

 private:
  SideTable<Inst> copies_;
};

}  // namespace spur::ir
