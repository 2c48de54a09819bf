#include "passes/control/merge_blocks.hpp"

#include "analysis/legality.hpp"
#include "analysis/loop.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// What the declarations and branches that name a block make of it.
struct Roles {
  Block merged_header;
  Block continued_header;
  bool is_case = false;
  bool is_declared() const { return merged_header || continued_header; }
};

Roles roles_of(Block block) {
  Roles roles;
  for (const Use use : block.uses()) {
    const Inst user = use.user();
    if (user.is(Op::SelectionMerge, Op::LoopMerge))
      (use.index() == 0 ? roles.merged_header : roles.continued_header) = user.block();
    roles.is_case |= user.is(Op::Switch);
  }
  return roles;
}

bool needs_its_company(Block block) {
  for (const Inst inst : block.insts()) {
    if (depends_on_company(inst)) return true;
  }
  return false;
}

bool is_long(Block block) {
  constexpr uint32_t kShort = 8;
  uint32_t size = 0;
  for (const Inst inst : block.insts()) {
    if (!inst.has(Trait::DebugInfo) && ++size > kShort) return true;
  }
  return false;
}

// Null unless the block jumps to another that nothing else leads to.
Block next_in_chain(Block block) {
  const Block next = block.terminator().jump_target();
  return next && next != block && sole_predecessor(next) == block ? next : Block();
}

// Each chain is followed from its first block, so that an instruction moves once.
class ChainMerger {
 public:
  ChainMerger(Block head, const Cfg& cfg, bool keeps_bodies)
      : head_(head), cfg_(cfg), keeps_bodies_(keeps_bodies), roles_(roles_of(head)) {}

  bool run() {
    bool changed = false;
    for (Block next = next_in_chain(head_); next; next = next_in_chain(head_)) {
      const Roles roles = roles_of(next);
      if (!can_absorb(next, roles)) break;
      absorb_successor(head_, next);
      if (roles.is_declared()) roles_ = roles;
      changed = true;
    }
    return changed;
  }

 private:
  bool can_absorb(Block next, const Roles& roles) const {
    if (head_.is_loop_header()) {
      // OpLoopMerge must be followed by a jump or a conditional branch.
      if (next.merge() || !next.last().is(Op::Branch, Op::BranchConditional)) return false;
      return !roles.is_declared() || (roles.continued_header == head_ && !roles.merged_header &&
                                      !roles_.continued_header && is_latch(next, head_));
    }
    // A kernel's hint may name any block but its own.
    if (next.merge() && next.merge_block() == head_) return false;
    if (!roles.is_declared()) return true;
    if (roles_.is_declared() || roles_.is_case || head_ == head_.function().entry()) return false;
    if (roles.continued_header && keeps_body_of(roles.continued_header) && is_long(head_))
      return false;
    if (head_.module().features.reconverges_maximally) return false;
    // A break may come from any depth, but it moves the block to where invocations that left in
    // different trips meet again. Other exits come only from the construct's own level.
    if (roles.merged_header && roles.merged_header.is_loop_header())
      return !needs_its_company(head_);
    if (!head_.module().features.is_structured()) return true;
    const Block around = cfg_.construct(head_);
    const Block declared_by = cfg_.header_merging_at(next) ? cfg_.header_merging_at(next)
                                                           : cfg_.header_continuing_at(next);
    return around == declared_by;
  }

  // Mesa can crash on unrolling loops that are all continue construct.
  bool keeps_body_of(Block header) const {
    return keeps_bodies_ || is_marked_for_unrolling(header);
  }

  static bool is_latch(Block block, Block header) {
    bool found = false;
    block.terminator().for_each_successor([&](Block target) { found |= target == header; });
    return found;
  }

  Block head_;
  const Cfg& cfg_;
  bool keeps_bodies_;
  Roles roles_;
};

struct Merging {
  bool changed = false;
  bool dropped_loop = false;
};

Merging merge_chains(Function function, bool keeps_bodies) {
  const Cfg& cfg = Cfg::of(function);
  Merging result;
  for (const Block block : cfg.dominator_order()) {
    if (block.is_erased() || !block.terminator().is_jump()) continue;
    if (next_in_chain(block)) result.changed |= ChainMerger(block, cfg, keeps_bodies).run();
    // All the rest of such a loop is unreachable.
    if (block.is_loop_header() && block.terminator().jump_target() == block.merge_block() &&
        function.module().features.is_structured()) {
      block.merge().erase();
      result = {true, true};
    }
  }
  return result;
}

bool merge_all(Function function, bool keeps_bodies) {
  if (!function.entry().next()) return false;
  const Merging first = merge_chains(function, keeps_bodies);
  // A loop may have held nothing but the one that went.
  constexpr uint32_t kMaxRounds = 4;
  bool has_leftovers = first.dropped_loop;
  for (uint32_t round = 0; has_leftovers; ++round) {
    remove_unreachable_blocks(function);
    has_leftovers = round < kMaxRounds && merge_chains(function, keeps_bodies).dropped_loop;
  }
  return first.changed;
}

}  // namespace

bool merge_blocks(Function function) { return merge_all(function, false); }
bool merge_blocks_for_speed(Function function) { return merge_all(function, true); }

}  // namespace spur::passes
