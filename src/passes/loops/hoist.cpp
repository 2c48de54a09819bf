#include "passes/loops/hoist.hpp"

#include <algorithm>

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/register_demand.hpp"
#include "analysis/scalar_evolution.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "ir/side_table.hpp"
#include "passes/scalar/value_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Up to this many registers, a GPU runs as many invocations as it can.
constexpr uint32_t kFreeRegisters = 24;
// The estimate runs high, as a driver drops unused lanes and reorders.
constexpr uint32_t kOverestimate = 4;
constexpr int kMaxLevelsLeft = 8;
constexpr uint32_t kMaxUsesSeen = 16;

// Whether it gives the same result before the loop, provided that it would have run at all.
bool is_movable(Inst inst) {
  if (!inst.type() || inst.type().has(Trait::Opaque)) return false;
  return may_speculate(inst) || inst.as<AccessChain>() || is_read_only_load(inst) ||
         (effects_of(inst).is_pure() && effects_of(inst).has(Effect::Lanewise) &&
          inst.type().lane_type().is_scalar());
}

class Hoister {
 public:
  Hoister(Function function, Hoisting hoisting)
      : cfg_(Cfg::of(function)),
        hoisting_(hoisting),
        invariants_(cfg_, true),
        left_loop_(function.module()) {}

  bool run() {
    for (const Block block : cfg_.order()) {
      while (!nest_.empty() && nest_.back().end <= Cfg::index(block)) nest_.pop();
      if (const std::optional<Loop> loop = Loop::at(block, cfg_)) enter(*loop);
      if (!nest_.empty() && cfg_.is_reachable(block)) hoist_from(block);
    }
    return changed_;
  }

 private:
  struct Level {
    Block header;
    uint32_t end;
    Block latch;
    Block test;     // A leading test that the first trip passes, or null.
    Block body;     // What follows that test.
    Block certain;  // The next block that the first trip is certain to reach.
    Block preheader;
    int64_t taken = 0;  // Registers, by what has left this loop and those around it.
  };

  void enter(const Loop& loop) {
    Level level{.header = loop.header,
                .end = Cfg::index(loop.merge),
                .latch = loop.latch,
                .certain = loop.header};
    const std::optional<LoopTest> test = loop.leading_test();
    if (test && constant_trips(loop, *test) > 0) {
      level.test = test->block;
      level.body = test->way_on();
    }
    if (loop.entering_block().terminator().is_jump()) level.preheader = loop.entering_block();
    level.taken = nest_.empty() ? 0 : nest_.back().taken;
    nest_.push_back(level);
  }

  void hoist_from(Block block) {
    bool is_certain = nest_.back().certain == block;
    for (const Inst inst : block.insts()) {
      if (inst.has(Trait::DebugInfo)) continue;
      // A call, for one, may end the invocation.
      const Effects effects = effects_of(inst);
      is_certain &= !(effects.has(Effect::Writes) && effects.has(Effect::Convergent));
      if (!is_movable(inst)) continue;
      Level* const outermost = outermost_invariant_level(inst);
      if (outermost == nest_.end() || reuse_hoisted(inst)) continue;
      const bool is_harmless = needs_no_guard(inst);
      if (!is_harmless && !is_certain) continue;
      Level* const level = affordable_level(inst, is_harmless ? outermost : &nest_.back());
      if (!level) continue;
      if (!is_certain || level != &nest_.back()) drop_promises(inst);
      hoist(inst, *level);
    }
    Level& level = nest_.back();
    if (is_certain)
      level.certain = block == level.test ? level.body : block.terminator().jump_target();
  }

  // Several branches of a loop may compute the same.
  bool reuse_hoisted(Inst inst) {
    const Inst equal = invariants_.find_anywhere_or_add(inst);
    if (!equal || !left_loop_[equal] || !cfg_.dominates(left_loop_[equal], inst.block()))
      return false;
    inst.replace_with(equal);
    return true;
  }

  // Whether the loop has no more need of `value` once `user` has left.
  bool is_last_use_in_loop(Inst value, Inst user) const {
    if (demand_->of(value) == 0) return false;
    uint32_t seen = 0;
    for (const Use use : value.uses()) {
      if (++seen > kMaxUsesSeen) return false;
      const Inst other = use.user();
      if (other != user && !left_loop_[other] &&
          Cfg::index(other.block()) >= Cfg::index(nest_.back().header))
        return false;
    }
    return true;
  }

  // The outermost level, from `wanted` inwards, that has registers for it. Takes them.
  Level* affordable_level(Inst inst, Level* wanted) {
    if (hoisting_ == Hoisting::Everything) return wanted;
    // Repeating a test costs a driver less than carrying its mask of invocations round the loop.
    if (inst.only_user().is(Op::BranchConditional)) return nullptr;
    if (!demand_) demand_.emplace(cfg_);
    int64_t needed = demand_->of(inst);
    inst.for_each_id([&](Inst operand) {
      if (is_last_use_in_loop(operand, inst)) needed -= demand_->of(operand);
    });
    // What only some trips compute is not worth a register in all of them.
    if (needed > 0 && !cfg_.dominates(inst.block(), nest_.back().latch)) return nullptr;
    Level* found = nullptr;
    for (Level* level = nest_.end(); level != wanted && nest_.end() - level < kMaxLevelsLeft;) {
      --level;
      if (needed > 0 &&
          needed + level->taken > demand_->headroom(level->header, kFreeRegisters) + kOverestimate)
        break;
      level->taken += needed;
      found = level;
    }
    return found;
  }

  Level* outermost_invariant_level(Inst inst) {
    uint32_t first_header = 0;
    inst.for_each_id([&](Inst operand) {
      if (operand.is_global() || operand.is(Op::FunctionParameter)) return;
      const Block left = left_loop_[operand];
      const uint32_t bound = left ? Cfg::index(left) : Cfg::index(operand.block()) + 1;
      first_header = std::max(first_header, operand.type().has(Trait::Opaque) ? Cfg::kNone : bound);
    });
    return std::ranges::lower_bound(nest_, first_header, {},
                                    [](const Level& level) { return Cfg::index(level.header); });
  }

  void hoist(Inst inst, Level& level) {
    if (!level.preheader) {
      level.preheader = insert_block_before(level.header, cfg_);
      for (const Phi phi : level.preheader.phis()) {
        if (phi.input_count() == 1) phi.replace_with(phi.value(0));
      }
    }
    inst.move_before(level.preheader.terminator());
    left_loop_.set(inst, level.header);
    changed_ = true;
  }

  const Cfg& cfg_;
  Hoisting hoisting_;
  std::optional<RegisterDemand> demand_;
  Vec<Level> nest_;
  ValueTable invariants_;
  SideTable<Block> left_loop_;  // The header that a hoisted value now stands before.
  bool changed_ = false;
};

}  // namespace

bool hoist_loop_invariants(Function function, Hoisting hoisting) {
  return has_structured_loops(function) && Hoister(function, hoisting).run();
}

}  // namespace spur::passes
