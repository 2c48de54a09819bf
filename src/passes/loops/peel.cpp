#include "passes/loops/peel.hpp"

#include "analysis/scalar_evolution.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A branch that goes one way in the first trips and the other way in all the rest.
struct Turn {
  Block block;
  Phases phases;
};

// Those that turn in the same trip as the first that is found.
Vec<Turn> find_turns(const Loop& loop, LoopTest test) {
  const int64_t trips = most_trips(loop, test);
  Vec<Turn> turns;
  for (const Block block : loop.blocks) {
    if (block == test.block || !block.terminator().is_conditional() ||
        !loop.cfg.is_reachable(block))
      continue;
    const std::optional<Phases> phases = phases_of(block.terminator().selector(), loop);
    if (!phases || phases->length >= trips || phases->length + phases->next_length < trips)
      continue;
    if (turns.empty() || turns[0].phases.length == phases->length)
      turns.push_back({block, *phases});
  }
  return turns;
}

void set_condition(Block block, Inst condition) {
  const Inst old = block.terminator().selector();
  block.terminator().set_selector(condition);
  erase_if_unused(old);
}

// A condition for `test` that leaves the copy of `loop` after `trips`.
Inst add_countdown(const Loop& loop, const Cloner& copy, LoopTest test, uint32_t trips) {
  Module& module = loop.header.module();
  const Block header = copy[loop.header];
  const Block latch = copy[loop.latch];
  const Phi left = add_phi(header, module.int_type(32, false));
  const Inst next = Builder::before(latch.terminator())
                        .make(Op::ISub, left.type(), {left, module.uint_constant(1)});
  for (const Use use : header.uses()) {
    const Block source = use.user().block();
    if (use.user().as<Terminator>())
      left.add_input(source == latch ? next : module.uint_constant(trips), source);
  }
  const Op op = test.leaves_on_true ? Op::IEqual : Op::INotEqual;
  const Inst zero = module.uint_constant(0);
  return Builder::before(copy[test.block].terminator()).make(op, module.bool_type(), {left, zero});
}

// Null unless `phi` is a counter with a constant start. That keeps the remaining loop countable.
Inst constant_after(Phi phi, uint64_t trips) {
  if (!has_evolution(phi)) return {};
  Affine counter = evolution_of(phi);
  const auto step = static_cast<uint64_t>(counter.take(phi.block()));
  if (!counter.terms.empty()) return {};
  return phi.module().constant(phi.type(), counter.constant + step * trips);
}

void peel(const Loop& loop, LoopTest test, std::span<const Turn> turns, InstSet& decided) {
  Module& module = loop.header.module();
  forget_trip_hints(loop.header);
  const auto trips = static_cast<uint32_t>(turns.front().phases.length);
  const bool is_counted = constant_trips(loop, test).has_value();
  Cloner copy(module);
  const Block between = copy_loop_ahead(loop, copy);
  for (const Phi phi : loop.header.phis()) {
    const Inst known = is_counted ? constant_after(phi, trips) : Inst();
    phi.set_value(phi.predecessor(0) == between ? 0 : 1, known ? known : copy[phi]);
  }
  Inst condition = add_countdown(loop, copy, test, trips);
  if (!is_counted) {
    // If the copy ends by the loop's own test, the loop repeats that test and ends at once.
    const Terminator branch = copy[test.block].terminator();
    condition =
        Builder::before(branch).make(condition.is(Op::IEqual) ? Op::LogicalOr : Op::LogicalAnd,
                                     condition.type(), {branch.selector(), condition});
  }
  set_condition(copy[test.block], condition);
  for (const Turn& turn : turns) {
    set_condition(copy[turn.block], module.bool_constant(turn.phases.initial));
    set_condition(turn.block, module.bool_constant(!turn.phases.initial));
    decided.insert(copy[turn.block]);
    decided.insert(turn.block);
  }
}

}  // namespace

bool peel_loops(Function function, uint32_t max_growth) {
  if (!has_structured_loops(function)) return false;
  GrowthBudget budget(function);
  return run_rounds([&] {
    InstSet decided(function.module());
    const bool changed = edit_disjoint_loops(function, [&](const Loop& loop) {
      if (!is_small(loop) || loop.size(max_growth) > max_growth) return false;
      const std::optional<LoopTest> test = loop.leading_test();
      if (!test) return false;
      const Vec<Turn> turns = find_turns(loop, *test);
      if (turns.empty() || !loop.is_self_contained() || !budget.spend_on(loop, 1)) return false;
      peel(loop, *test, turns, decided);
      return true;
    });
    if (changed) fold_decided_branches(function, decided);
    return changed;
  });
}

}  // namespace spur::passes
