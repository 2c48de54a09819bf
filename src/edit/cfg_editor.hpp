// Removes edges in a batch. The pass decides which; commit() then sweeps dead blocks and repairs
// phis and merge declarations, once.
#pragma once

#include <optional>

#include "analysis/cfg.hpp"

namespace spur::ir {

class CfgEditor {
 public:
  explicit CfgEditor(Function function) : cfg_(Cfg::of(function)) {}

  // The graph as it was before the edits.
  const Cfg& cfg() const { return cfg_; }

  // Makes `block` always go to `taken`, one of its successors. Declines, and returns false, where
  // the result could not be structured.
  bool keep_only_edge(Block block, Block taken);

  // Makes `header` jump straight to its merge block, whose phis must be gone already.
  void skip_construct(Block header);

  // Also removes blocks that were unreachable before. True if anything changed.
  bool commit();

 private:
  bool must_keep_edges();
  bool leave_loop_after_one_trip(Block latch, Block header);
  void restore_exit_declarations();

  const Cfg& cfg_;
  // The merge blocks of folded selections.
  Vec<Block> released_merges_;
  std::optional<bool> has_undeclared_fork_;
  bool changed_ = false;
};

// Whether a branch with no merge instruction chooses between two ordinary blocks. Validators allow
// that if an earlier branch names one of them, and so only for as long as that branch stays.
bool has_undeclared_fork(const Cfg& cfg);

// Whether each case of a switch is a block of its own, which only the header leads to.
bool has_no_fall_through(Block header, const Cfg& cfg);

// Whether a switch can lose cases. A conditional branch needs no declaration if it leads to the
// next case, but only while that is a case.
bool cases_fall_through_plainly(Block header, const Cfg& cfg);

// Unreachable merge blocks and continue targets stay, as empty stubs.
bool remove_unreachable_blocks(Function function);

// Replaces a default-only switch, or a loop that cannot repeat, by the simplest structure that its
// breaks allow: a switch, a selection or none.
bool dissolve_trivial_constructs(Function function);

// Where a loop that cannot repeat is left from inside a switch, leaves one construct at a time, so
// that the loop can be dissolved.
bool route_breaks_out_of_switches(Function function);

// Makes the earliest conditional branch to `merge` that has no declaration its selection header.
void declare_first_exit(Block merge, const Cfg& cfg);

}  // namespace spur::ir
