#include "passes/loops/unswitch.hpp"

#include <algorithm>
#include <vector>

#include "analysis/legality.hpp"
#include "analysis/poison.hpp"
#include "analysis/scalar_evolution.hpp"
#include "analysis/uniformity.hpp"
#include "edit/blocks.hpp"
#include "ir/builder.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxSwitchOperands = 32;

// One target of a branch, and a value of the selector that leads there.
struct Outcome {
  Block target;
  uint64_t selector;
};

Vec<Outcome> outcomes_of(Terminator branch) {
  Vec<Outcome> outcomes;
  const auto consider = [&](uint64_t selector) {
    const Block target = branch.successor_for(selector);
    if (std::ranges::count(outcomes, target, &Outcome::target) == 0)
      outcomes.push_back({target, selector});
  };
  if (branch.is_conditional()) {
    consider(1);
    consider(0);
    return outcomes;
  }
  const uint32_t width = branch.selector().type().width();
  for (uint32_t i = 2; i<branch.operand_count(); i += width> 32 ? 3 : 2) {
    const uint64_t high = width > 32 ? branch.word(i + 1) : 0;
    consider((high << 32 | branch.word(i)) & low_bits(width));
  }
  // There are fewer cases than operands, so one of these takes the default.
  for (uint32_t value = 0; value < branch.operand_count(); ++value) consider(value);
  return outcomes;
}

bool has_convergent_work(const Loop& loop) {
  bool found = false;
  loop.for_each_inst([&](Inst inst) { found = found || depends_on_company(inst); });
  return found;
}

// A test of poison is undefined behaviour, so only one that is certain to run may come early.
bool may_test_first(Terminator branch, const Loop& loop) {
  const auto ends_function = [](Block block) {
    return effects(block.last().op()).has(Effect::Writes);
  };
  return !may_be_poison(branch.selector()) ||
         (runs_of(branch.block(), loop) > 0 && std::ranges::none_of(loop.blocks, ends_function));
}

class Unswitcher {
 public:
  Unswitcher(Function function, GrowthBudget& budget)
      : function_(function), budget_(budget), decided_(function.module()) {}

  // All choices come first, because uniformity is worked out from the unedited function.
  bool run() {
    if (!edit_disjoint_loops(function_, [&](const Loop& loop) { return choose(loop); }))
      return false;
    for (const auto& [loop, branch] : chosen_) unswitch(loop, branch);
    fold_decided_branches(function_, decided_);
    return true;
  }

 private:
  bool choose(const Loop& loop) {
    if (!is_small(loop)) return false;
    const Terminator branch = find_invariant_branch(loop);
    if (!branch || !loop.is_self_contained() || !can_route_results(loop) ||
        !budget_.spend_on(loop, outcomes_of(branch).size() - 1))
      return false;
    chosen_.emplace_back(loop, branch);
    return true;
  }

  Terminator find_invariant_branch(const Loop& loop) {
    const bool must_stay_together = has_convergent_work(loop);
    for (const Block block : loop.blocks) {
      const Terminator branch = block.terminator();
      const Inst selector = branch.selector();
      if (!selector || selector.is_constant() || loop.defines(selector) ||
          !loop.cfg.is_reachable(block) || branch.operand_count() > kMaxSwitchOperands ||
          outcomes_of(branch).size() < 2 || !may_test_first(branch, loop))
        continue;
      if (!must_stay_together) return branch;
      // Invocations that take the same case of a switch need not stay together.
      if (branch.is_switch() && function_.module().features.reconverges_maximally) continue;
      if (!uniformity_) uniformity_.emplace(loop.cfg);
      if (uniformity_->is_uniform(selector)) return branch;
    }
    return {};
  }

  void unswitch(const Loop& loop, Terminator branch) {
    route_results_through_phis(loop);
    const Block dispatch = insert_block_before(loop.header, loop.cfg);
    const Block exit = insert_block_before(loop.merge, loop.cfg);
    Vec<Block> region = {insert_block_before(loop.header, loop.cfg)};
    region.append(loop.blocks);
    region.push_back(exit);
    const Vec<Phi> results = join_results(exit, loop.merge);

    const Vec<Outcome> outcomes = outcomes_of(branch);
    const Inst selector = branch.selector();
    dispatch.terminator().rewrite(branch.op(), branch.raw_operands());
    dispatch.set_merge(Op::SelectionMerge, {loop.merge, literal(SelectionControlMask::None)});
    // The original is last, so that it is copied before it changes.
    for (uint32_t i = outcomes.size(); i-- > 0;) {
      Cloner cloner(function_.module());
      if (i != 0) cloner.clone_blocks(region, exit);
      for (const Phi result : results) {
        if (i != 0) result.add_input(cloner[result.value(0)], cloner[exit]);
      }
      retarget(dispatch, outcomes[i].target, cloner[region[0]]);
      const Inst known = function_.module().constant(selector.type(), outcomes[i].selector);
      for (const Block block : loop.blocks) {
        // The value of a switch's selector is only known to lead to the same target.
        if (branch.is_switch() ? block == branch.block()
                               : block.terminator().selector() == selector)
          decide(cloner[block], known);
      }
    }
  }

  // Gives `join` a phi for each of those of `exit`, its only predecessor so far.
  static Vec<Phi> join_results(Block exit, Block join) {
    Vec<Phi> results;
    for (const Phi inner : exit.phis()) {
      const Phi outer = add_phi(join, inner.type());
      join.module().copy_decorations(inner, outer);
      inner.replace_uses_with(outer);
      outer.add_input(inner, exit);
      results.push_back(outer);
    }
    return results;
  }

  void decide(Block block, Inst selector) {
    block.terminator().set_selector(selector);
    decided_.insert(block);
  }

  Function function_;
  GrowthBudget& budget_;
  std::optional<Uniformity> uniformity_;
  std::vector<std::pair<Loop, Terminator>> chosen_;
  InstSet decided_;
};

}  // namespace

bool unswitch_loops(Function function) {
  if (!has_structured_loops(function)) return false;
  GrowthBudget budget(function);
  return run_rounds([&] { return Unswitcher(function, budget).run(); });
}

}  // namespace spur::passes
