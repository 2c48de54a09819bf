#include "passes/loops/loop_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/chain.hpp"
#include "ir/more_ops.hpp"

namespace spur::passes {

using namespace ir;

namespace {

bool is_result(Inst inst, const Loop& loop) {
  bool is_used_outside = false;
  for (const Use use : inst.uses()) is_used_outside |= !loop.holds(use);
  return is_used_outside && loop.cfg.dominates(inst.block(), loop.merge);
}

Vec<Inst> results_of(const Loop& loop) {
  Vec<Inst> results;
  loop.for_each_inst([&](Inst inst) {
    if (is_result(inst, loop)) results.push_back(inst);
  });
  return results;
}

// Null unless it is a chain.
Inst base_of_chain(Inst inst) {
  if (inst.is(Op::RawAccessChainNV)) return PointerUser(inst).pointer();
  return inst.as<Chain>() ? Chain(inst).base() : Inst();
}

// Whether it is a pointer that indexes alone make from one that can be had after the loop.
bool is_repeatable_chain(Inst inst, const Loop& loop) {
  constexpr uint32_t kMaxLinks = 16;
  for (uint32_t links = 0; links < kMaxLinks && (inst = base_of_chain(inst)); ++links) {
    if (!loop.defines(inst) || can_carry_in_phi(inst)) return true;
  }
  return false;
}

void replace_uses_outside(const Loop& loop, Inst value, Inst other) {
  const auto replace = [&](Uses uses) {
    for (const Use use : uses) {
      if (!loop.holds(use)) use.set(other);
    }
  };
  replace(value.uses());
  replace(value.debug_uses());
}

// Last to first, since a chain that is repeated makes a result of its base.
void repeat_chains_after(const Loop& loop) {
  Vec<Inst> chains;
  loop.for_each_inst([&](Inst inst) {
    if (is_repeatable_chain(inst, loop) && !can_carry_in_phi(inst)) chains.push_back(inst);
  });
  while (!chains.empty()) {
    const Inst chain = chains.pop();
    if (is_result(chain, loop))
      replace_uses_outside(loop, chain, clone_before(chain, loop.merge.first_ordinary()));
  }
}

}  // namespace

GrowthBudget::GrowthBudget(Function function) : left_(4096 + 4 * code_size(function)) {}

bool GrowthBudget::spend_on(const Loop& loop, uint64_t copies) {
  const uint32_t size = loop.size(kMaxLoopSize);
  if (size > kMaxLoopSize || size * copies > left_) return false;
  left_ -= size * copies;
  return true;
}

bool refuse_unrolling(const Loop& loop, uint64_t limit, std::string_view unit) {
  loop.header.module().refusals.push_back(
      {loop.header.merge(),
       fmt::format("a loop is not unrolled, since it would pass the limit of {} {}", limit, unit)});
  return false;
}

void retarget(Block block, Block from, Block to) {
  const Terminator branch = block.terminator();
  for (uint32_t i = 0; i < branch.operand_count(); ++i) {
    if (branch.is_id(i) && branch.operand(i) == from) branch.set_operand(i, to);
  }
}

bool can_route_results(const Loop& loop, bool allows_resources) {
  return std::ranges::all_of(results_of(loop), [&](Inst result) {
    return can_carry_in_phi(result) || is_repeatable_chain(result, loop) ||
           (allows_resources && result.type().has(Trait::Opaque, Trait::LogicalPointer));
  });
}

void route_results_through_phis(const Loop& loop) {
  repeat_chains_after(loop);
  Vec<Block> exits;
  InstSet seen(loop.header.module());
  for (const Use use : loop.merge.uses()) {
    const Block source = use.user().block();
    if (use.user().as<Terminator>() && seen.insert(source)) exits.push_back(source);
  }
  for (const Inst result : results_of(loop)) {
    const Phi phi = add_phi(loop.merge, result.type());
    copy_value_decorations(result, phi);
    replace_uses_outside(loop, result, phi);
    for (const Block exit : exits) phi.add_input(result, exit);
  }
  // Debug information alone earns no phi.
  loop.for_each_inst([&](Inst inst) {
    for (const Use use : inst.debug_uses()) {
      if (!loop.holds(use)) use.user().erase();
    }
  });
}

Block copy_loop_ahead(const Loop& loop, Cloner& cloner) {
  const Block preheader = insert_block_before(loop.header, loop.cfg);
  const Block between = preheader.function().add_block_after(preheader);
  cloner.map(loop.merge, between);
  cloner.clone_blocks(loop.blocks, preheader);
  retarget(preheader, loop.header, cloner[loop.header]);
  Builder::at_end(between).jump(loop.header);
  for (const Phi phi : loop.header.phis()) {
    const uint32_t input = phi.predecessor(0) == preheader ? 0 : 1;
    phi.set_input(input, phi.value(input), between);
  }
  for (const Phi phi : preheader.phis()) phi.replace_with(phi.value(0));
  return between;
}

void forget_trip_hints(Block header) {
  constexpr uint32_t kKept = raw(LoopControlMask::Unroll) | raw(LoopControlMask::DontUnroll);
  header.merge().set_operands(
      {header.merge_block(), header.continue_target(), literal(header.control() & kKept)});
}

void fold_decided_branches(Function function, const InstSet& decided) {
  CfgEditor editor(function);
  const std::span<const Block> order = editor.cfg().order();
  for (size_t i = order.size(); i-- > 0;) {
    if (!decided.contains(order[i]) || !editor.cfg().is_reachable(order[i])) continue;
    const Terminator branch = order[i].terminator();
    editor.keep_only_edge(order[i], branch.successor_for(Constant(branch.selector()).bits()));
  }
  editor.commit();
  sort_blocks(function);
}

}  // namespace spur::passes
