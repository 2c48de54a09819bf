#include "passes/loops/exit_flags.hpp"

#include "analysis/inst_effects.hpp"
#include "edit/blocks.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Whether it matters only to the next trip.
bool is_lost_on_leaving(Inst inst, const Loop& loop) {
  if (inst.has(Trait::DebugInfo)) return true;
  for (const Use use : inst.uses()) {
    if (!loop.defines(use.user())) return false;
  }
  return effects_of(inst).is_pure();
}

// Whether `join` leads straight to the back edge, and only its phis matter after the loop.
bool only_prepares_next_trip(Block join, const Loop& loop) {
  for (Block block = loop.latch;; block = sole_predecessor(block)) {
    if (!block || block.merge() || (block != loop.latch && !block.terminator().is_jump()))
      return false;
    for (const Inst inst : block.insts()) {
      const bool is_carried = inst.is(Op::Phi) && block == join;
      if (!is_carried && inst != block.last() && !is_lost_on_leaving(inst, loop)) return false;
    }
    if (block == join) return true;
  }
}

bool can_break_from(Block block, const Loop& loop) {
  const Terminator branch = block.terminator();
  bool breaks_already = false;
  branch.for_each_successor([&](Block next) { breaks_already |= next == loop.merge; });
  return loop.cfg.is_reachable(block) && loop.cfg.breakable(block) == loop.header &&
         !loop.cfg.is_in_continue_construct(block) && !block.is_loop_header() &&
         !branch.is_switch() && !breaks_already;
}

void break_instead(Block source, Block join, const Loop& loop) {
  for (const Phi result : loop.merge.phis()) {
    const Inst value = result.value_from(loop.latch);
    const bool is_joined = value.is(Op::Phi) && value.block() == join;
    result.add_input(is_joined ? Phi(value).value_from(source) : value, source);
  }
  remove_phi_inputs_along(source, join);
  retarget(source, join, loop.merge);
}

bool break_at_flag(const Loop& loop) {
  // Each break adds an input to every result.
  constexpr uint32_t kMostInputs = 8;
  const Terminator back = loop.latch.terminator();
  const auto flag = back.is_conditional() ? back.selector().as<Phi>() : Phi();
  const bool leaves_on_true = flag && back.if_true() == loop.merge;
  if (!flag || back.arm(leaves_on_true) != loop.merge || flag.input_count() > kMostInputs)
    return false;
  Vec<Block, kMostInputs> leaving;
  for (uint32_t input = 0; input < flag.input_count(); ++input) {
    if (flag.value(input).is(leaves_on_true ? Op::ConstantTrue : Op::ConstantFalse) &&
        can_break_from(flag.predecessor(input), loop))
      leaving.push_back(flag.predecessor(input));
  }
  const Block join = flag.block();
  if (leaving.empty() || leaving.size() == loop.cfg.predecessors(join).size() || !is_small(loop) ||
      !only_prepares_next_trip(join, loop) || !loop.is_self_contained() || !can_route_results(loop))
    return false;
  route_results_through_phis(loop);
  for (const Block source : leaving) break_instead(source, join, loop);
  return true;
}

}  // namespace

bool break_at_exit_flags(Function function) {
  return run_rounds([&] { return edit_disjoint_loops(function, break_at_flag); });
}

}  // namespace spur::passes
