// Finders that remove and join blocks. Each offers single blocks, and last the whole function for
// what no single step can do.
#include <algorithm>

#include "edit/blocks.hpp"
#include "passes/control/merge_blocks.hpp"
#include "reduce/edges.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

using namespace ir;

bool is_orphan(Block block) {
  if (block.is_erased()) return false;
  for (const Use use : block.uses()) {
    if (!use.user().is(Op::Phi)) return false;
  }
  return true;
}

void remove_block(Block block) {
  remove_phi_inputs_from(block);
  Vec<Inst> contents;
  for (const Inst inst : block.insts()) contents.push_back(inst);
  erase_all(contents);
  block.erase();
}

// The block that has the only mention of `block` outside phis, if that is a jump.
Block only_jump_to(Block block) {
  Block source;
  for (const Use use : block.uses()) {
    if (use.user().is(Op::Phi)) continue;
    if (source || !use.user().is(Op::Branch)) return {};
    source = use.user().block();
  }
  return source;
}

bool can_join_predecessor(Block block) {
  if (block.is_erased()) return false;
  const Block source = only_jump_to(block);
  return source && source != block && !source.merge();
}

}  // namespace

void find_unreachable_blocks(Search& search) {
  for (const Function function : search.functions()) {
    const Cfg& cfg = Cfg::of(function);
    if (!cfg.has_unreachable_blocks()) continue;
    // Listed backwards, so that a block goes before those that only it leads to.
    for (Block block = function.last_block(); block; block = Block(block.previous())) {
      if (!cfg.is_reachable(block))
        search.offer([block] { return is_orphan(block); }, [block] { remove_block(block); });
    }
    search.offer([function] { sweep(function); });
  }
}

void find_mergeable_blocks(Search& search) {
  for (const Function function : search.functions()) {
    const Cfg& cfg = Cfg::of(function);
    bool has_chain = false;
    // Listed backwards, so that each instruction of a chain moves only once.
    for (size_t i = cfg.dominator_order().size(); i-- > 1;) {
      const Block block = cfg.dominator_order()[i];
      const std::span<const Block> sources = cfg.predecessors(block);
      if (sources.size() != 1 || !sources.front().terminator().is_jump()) continue;
      has_chain = true;
      search.offer([block] { return can_join_predecessor(block); },
                   [block] { absorb_successor(only_jump_to(block), block); });
    }
    if (has_chain) search.offer([function] { passes::merge_blocks(function); });
  }
}

}  // namespace spur::reduction
