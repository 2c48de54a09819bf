// The second loop's body is appended to the first's, under the first's test. Whatever stood between
// the two moves in front.
#include "passes/loops/fusion.hpp"

#include <algorithm>

#include "analysis/dependence.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "analysis/register_pressure.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;
using Accesses = std::span<const LoopAccess>;

// The loop that `first` leads to by jumps alone. `gap` gets the blocks on the way.
std::optional<Loop> next_loop(const Loop& first, Vec<Block>& gap) {
  const Cfg& cfg = first.cfg;
  for (Block block = first.merge; !block.merge();) {
    gap.push_back(block);
    const Block next = block.terminator().jump_target();
    if (!next || Cfg::is_back_edge(block, next) || cfg.header_continuing_at(next) ||
        cfg.header_merging_at(next))
      break;
    if (next.is_loop_header()) return Loop::at(next, cfg);
    if (sole_predecessor(next) != block) break;
    block = next;
  }
  return std::nullopt;
}

bool is_candidate(const Loop& loop) {
  return is_small(loop) && loop.leading_test() && loop.is_self_contained();
}

class Fusion {
 public:
  Fusion(const Loop& first, std::span<const Block> gap, const Loop& second)
      : first_(first),
        gap_(gap),
        second_(second),
        first_test_(first.leading_test().value()),
        second_test_(second.leading_test().value()) {}

  bool is_legal() const {
    if (first_.has_continues() || !have_equal_trips(first_, second_)) return false;
    const auto early = reorderable_accesses(first_);
    const auto late = reorderable_accesses(second_);
    if (!early || !late || !keeps_dependences(*early, *late)) return false;
    bool is_free = true;
    second_.for_each_inst(
        [&](Inst inst) { is_free &= inst.has(Trait::DebugInfo) || !uses_first(inst); });
    for (const Block block : gap_) {
      for (const Inst inst : block.insts()) is_free &= can_precede_first(inst, *early);
    }
    return is_free;
  }

  bool fits(uint32_t max_registers) const {
    const std::optional<RegisterPressure> a = register_pressure(first_);
    const std::optional<RegisterPressure> b = register_pressure(second_);
    return a && b && std::max(a->peak + b->carried, b->peak + a->carried) <= max_registers;
  }

  void apply() const {
    const Block test = first_test_.block;
    const Block second_test = second_test_.block;
    const Block second_body = second_test_.way_on();
    const Inst second_condition = second_test_.condition();
    const Block preheader = insert_block_before(first_.header, first_.cfg);
    for (const Phi phi : preheader.phis()) phi.replace_with(phi.value(0));
    second_.for_each_inst([&](Inst inst) { drop_if_describing_first(inst); });
    for (const Block block : gap_) move_contents(block, preheader);

    rename_predecessor(first_.latch, second_.latch);
    rename_predecessor(gap_.back(), preheader);
    for (const Phi phi : second_.header.phis()) phi.move_before(first_.header.first());
    for (const Block block : {second_body, second_.merge, second_test}) {
      if (block != second_.header) dissolve_phis(block);
    }
    for (const Use use : second_test.uses()) {
      if (use.user().is(Op::Phi)) use.set(first_.latch);
    }
    move_contents(second_.header, test);
    move_contents(second_test, test);

    retarget(first_.latch, first_.header, second_body);
    retarget(second_.latch, second_.header, first_.header);
    retarget(test, first_.merge, second_.merge);
    first_.header.set_merge_block(second_.merge);
    first_.header.set_continue_target(second_.continue_target);
    forget_trip_hints(first_.header);
    for (const Block block : gap_) block.erase();
    second_.header.erase();
    second_test.erase();
    erase_if_unused(second_condition);
  }

 private:
  bool uses_first(Inst inst) const {
    bool found = false;
    inst.for_each_id([&](Inst value) { found |= !value.is(Op::Label) && first_.defines(value); });
    return found;
  }

  // Once fused, a trip of the second loop runs before all later trips of the first.
  bool keeps_dependences(Accesses early, Accesses late) const {
    const int64_t trips = most_trips(first_, first_test_);
    for (const LoopAccess& a : early) {
      for (const LoopAccess& b : late) {
        const Dependence dependence = dependence_between(a, b, trips);
        if (dependence.kind == Dependence::Kind::Unknown || dependence.distance < 0) return false;
      }
    }
    return true;
  }

  bool can_precede_first(Inst inst, Accesses early) const {
    if (inst.has(Trait::DebugInfo)) return true;
    if (inst.is(Op::Phi) || uses_first(inst)) return false;
    if (effects_of(inst).is_pure() || is_read_only_load(inst)) return true;
    return is_reorderable_access(inst) && std::ranges::none_of(early, [&](const LoopAccess& other) {
             return (other.writes() || inst.is(Op::Store)) &&
                    may_alias(LoadOrStore(inst).pointer(), other.pointer());
           });
  }

  void drop_if_describing_first(Inst inst) const {
    if (inst.has(Trait::DebugInfo) && uses_first(inst)) inst.erase();
  }

  void move_contents(Block from, Block to) const {
    for (const Inst inst : from.insts()) {
      if (inst == from.last()) return;
      if (!first_.contains(to)) drop_if_describing_first(inst);
      if (!inst.is_erased()) inst.move_before(to.terminator());
    }
  }

  static void dissolve_phis(Block block) {
    for (const Phi phi : block.phis()) {
      if (phi.input_count() == 1) phi.replace_with(phi.value(0));
    }
  }

  const Loop& first_;
  std::span<const Block> gap_;
  const Loop& second_;
  LoopTest first_test_;
  LoopTest second_test_;
};

bool fuse_pairs(Function function, uint32_t max_registers) {
  uint32_t first_changed = Cfg::kNone;
  const bool changed = edit_disjoint_loops(function, [&](const Loop& first) {
    Vec<Block> gap;
    const std::optional<Loop> second = next_loop(first, gap);
    if (!second || Cfg::index(second->merge) > first_changed || !is_candidate(first) ||
        !is_candidate(*second))
      return false;
    const Fusion fusion(first, gap, *second);
    if (!fusion.is_legal() || !fusion.fits(max_registers)) return false;
    fusion.apply();
    first_changed = Cfg::index(first.header);
    return true;
  });
  if (changed) sort_blocks(function);
  return changed;
}

}  // namespace

bool fuse_loops(Function function, uint32_t max_registers) {
  return run_rounds([&] { return fuse_pairs(function, max_registers); });
}

}  // namespace spur::passes
