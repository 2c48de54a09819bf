// Single edits of blocks and edges. Each leaves phis and merge declarations right.
#pragma once

#include "analysis/cfg.hpp"

namespace spur::ir {

// Moves `inst` and all after it to a new block, which the old one jumps to. A loop's merge stays
// with the old block, and a selection's follows the terminator. Costs what is moved, so split one
// block last to first.
Block split_block_before(Inst inst);

// Appends `successor`, whose only predecessor is `block`, to that block. Declarations that named it
// now name `block`. The caller checks that the result is structured.
void absorb_successor(Block block, Block successor);

// A new block that takes over the forward edges into `block` and its role as a merge block or
// continue target, and jumps to it. `cfg` must know `block` and its predecessors.
Block insert_block_before(Block block, const Cfg& cfg);

// In the phis of the successors of `from`, puts `to` in its place.
void rename_predecessor(Block from, Block to);

// Removes the phi inputs that come from `block`, except those of `kept`.
void remove_phi_inputs_from(Block block, Block kept = {});
// Removes those of one edge.
void remove_phi_inputs_along(Block source, Block target);
// Removes those of the edges that the block's branch no longer has.
void remove_stale_phi_inputs(Block block);

// Gives the phis of `target` an undefined input for a new edge from `source`.
void add_undefined_inputs(Block target, Block source);

// Ends `block`, whose successors' phis the caller sees to, with a switch that only has a default.
// A branch to `merge` from anywhere inside is then a legal break.
void open_breakable_region(Block block, Block body, Block merge);

// Makes `header`, which has no phis, a loop whose back edge is unreachable. Unlike a switch, it can
// also be left from inside a nested switch.
void open_one_trip_loop(Block header, Block merge);

// Nothing in a continue construct may be a dead end, not even an unreachable block. Gives the merge
// block that such a block is to jump to; null for a block elsewhere.
Block way_to_back_edge(Block block, const Cfg& cfg);

// The block that all edges into `block` come from, unreachable ones included; otherwise null.
Block sole_predecessor(Block block);

// Erases instructions that may use each other. Any other user gets OpUndef instead.
void erase_all(std::span<const Inst> doomed);

// Puts the function's blocks in structured order, so that each follows its dominators.
void sort_blocks(Function function);

}  // namespace spur::ir
