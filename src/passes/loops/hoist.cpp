#include "passes/loops/hoist.hpp"

#include <algorithm>

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/scalar_evolution.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "fold/constants.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool stays_in_bounds(AccessChain chain) {
  Type type = chain.base().type().pointee();
  for (uint32_t level = 0; level < chain.index_count(); ++level) {
    const std::optional<uint32_t> index = index_value(chain.index(level));
    if (!index || *index >= type.element_count()) return false;
    type = type.element(*index);
  }
  return true;
}

bool is_in_bounds_of_variable(Inst pointer) {
  const auto chain = pointer.as<AccessChain>();
  return chain ? chain.base().is(Op::Variable) && stays_in_bounds(chain) : pointer.is(Op::Variable);
}

bool is_division(Inst inst) { return inst.is(Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod); }

// Whether it gives the same result before the loop, provided that it would have run at all.
bool is_movable(Inst inst) {
  if (!inst.type() || inst.type().has(Trait::Opaque)) return false;
  return may_speculate(inst) || inst.as<AccessChain>() || is_read_only_load(inst) ||
         (effects_of(inst).is_pure() && effects_of(inst).has(Effect::Lanewise) &&
          inst.type().lane_type().is_scalar());
}

bool needs_no_guard(Inst inst) {
  if (inst.as<AccessChain>()) return is_in_bounds_of_variable(inst);
  if (const auto load = inst.as<Load>()) {
    return is_always_readable(load.pointer().type().storage()) &&
           is_in_bounds_of_variable(load.pointer());
  }
  if (is_division(inst)) {
    const uint64_t divisor = fold::splat_bits(Binary(inst).right()).value_or(0);
    return divisor != 0 && divisor != low_bits(inst.type().lane_type().width());
  }
  return may_speculate(inst);
}

class Hoister {
 public:
  explicit Hoister(Function function) : cfg_(Cfg::of(function)), left_loop_(function.module()) {}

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
    Block test;     // A leading test that the first trip passes, or null.
    Block body;     // What follows that test.
    Block certain;  // The next block that the first trip is certain to reach.
    Block preheader;
  };

  void enter(const Loop& loop) {
    Level level{.header = loop.header, .end = Cfg::index(loop.merge), .certain = loop.header};
    const Block test = loop.leading_test();
    if (test && constant_trips(loop, test) > 0) {
      level.test = test;
      level.body = loop.staying_successor(test);
    }
    if (loop.entering_block().terminator().is_jump()) level.preheader = loop.entering_block();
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
      if (outermost == nest_.end()) continue;
      if (needs_no_guard(inst)) {
        if (!is_certain || outermost != &nest_.back()) drop_promises(inst);
        hoist(inst, *outermost);
      } else if (is_certain) {
        hoist(inst, nest_.back());
      }
    }
    Level& level = nest_.back();
    if (is_certain)
      level.certain = block == level.test ? level.body : block.terminator().jump_target();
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
  Vec<Level> nest_;
  SideTable<Block> left_loop_;  // The header that a hoisted value now stands before.
  bool changed_ = false;
};

}  // namespace

bool hoist_loop_invariants(Function function) {
  return has_structured_loops(function) && Hoister(function).run();
}

}  // namespace spur::passes
