// One structured loop, and the questions about its shape that the loop passes share.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

// A conditional branch that every trip runs once, and of whose ways only one leads to another trip.
// The other may do more work before it breaks or returns.
struct LoopTest {
  Block block;
  bool leaves_on_true;

  Inst condition() const { return block.terminator().selector(); }
  Block way_out() const { return block.terminator().arm(leaves_on_true); }
  Block way_on() const { return block.terminator().arm(!leaves_on_true); }
};

inline bool is_marked_for_unrolling(Block header) {
  return has_any(header.control(), LoopControlMask::Unroll) &&
         !has_any(header.control(), LoopControlMask::DontUnroll);
}

// Part of a Cfg snapshot. It stays true while only code outside the loop is edited.
struct Loop {
  // Empty unless `header` heads a loop that is entered by one edge and can repeat.
  static std::optional<Loop> at(Block header, const Cfg& cfg);

  // Blocks made since the snapshot are outside.
  bool contains(Block block) const {
    return Cfg::index(block) - Cfg::index(header) < blocks.size();
  }
  bool defines(Inst value) const { return !value.is_global() && contains(value.block()); }
  // A phi uses its input at the end of the predecessor.
  bool holds(Use use) const;

  template <typename Visit>
  void for_each_inst(Visit&& visit) const {
    for (const Block block : blocks) {
      for (const Inst inst : block.insts()) visit(inst);
    }
  }

  // Without debug information. Stops counting once it is past `limit`.
  uint32_t size(uint32_t limit) const;
  bool has_control(LoopControlMask bit) const { return has_any(header.control(), bit); }
  // The block outside that branches to the header.
  Block entering_block() const;
  // Whether the branches to the continue target are only legal because it is one.
  bool has_continues() const;
  // Whether the loop ends at a reachable block that heads no other loop, and no stray unreachable
  // code branches into it. Only then can it be copied as a whole.
  bool is_self_contained() const;
  // First to last.
  Vec<LoopTest, 4> tests() const;
  // The one that is the only way to the merge block, wherever in a trip it stands.
  std::optional<LoopTest> only_exit() const;
  // The only branch to the merge block, if it comes before anything with an effect and ends the
  // header or its successor.
  std::optional<LoopTest> leading_test() const;

  const Cfg& cfg;
  Block header;
  Block merge;
  Block continue_target;
  Block latch;
  std::span<const Block> blocks;
};

bool has_structured_loops(Function function);

// Offers `edit` the loops from last to first, leaving out those that hold one for which it returned
// true, so that one snapshot serves them all. `edit` must not call Cfg::of().
template <typename Edit>
bool edit_disjoint_loops(Function function, Edit&& edit) {
  if (!has_structured_loops(function)) return false;
  const Cfg& cfg = Cfg::of(function);
  uint32_t first_changed = cfg.size();
  for (uint32_t index = cfg.size(); index-- > 0;) {
    const std::optional<Loop> loop = Loop::at(cfg.order()[index], cfg);
    if (loop && Cfg::index(loop->merge) <= first_changed && edit(*loop)) first_changed = index;
  }
  return first_changed != cfg.size();
}

// Whether the loop's continue target is reached in any way but from the end of the body. Such
// branches are only structured while it is a continue target.
bool has_continue_statements(Block header, const Cfg& cfg);

}  // namespace spur::ir
