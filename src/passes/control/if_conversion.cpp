#include "passes/control/if_conversion.hpp"

#include "analysis/legality.hpp"
#include "analysis/uniformity.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Inner selections that were converted leave a chain of blocks.
constexpr uint32_t kMaxBlocks = 16;

bool is_only_entered_from(Block block, Block source) {
  for (const Use use : block.uses()) {
    if (!use.user().is(Op::Phi) && use.user() != source.last()) return false;
  }
  return true;
}

Inst select_for(Phi phi, Inst condition, Inst if_true, Inst if_false, const Builder& builder) {
  if (if_true == if_false) return if_true;
  Module& module = builder.module();
  const Type type = phi.type();
  if (type.is_vector() && !module.features.is_at_least(4)) {
    condition =
        builder.make(Op::CompositeConstruct, module.vector_type(condition.type(), type.lanes()),
                     OperandList(type.lanes(), condition));
  }
  const Inst chosen = builder.make(Op::Select, type, {condition, if_true, if_false});
  copy_value_decorations(phi, chosen);
  return chosen;
}

bool select_at_merge(Block header, const Cfg& cfg) {
  const Terminator branch = header.terminator();
  const Block merge = header.merge_block();
  if (cfg.predecessors(merge).size() != 2 || cfg.has_back_edge(merge)) return false;
  const auto comes_from = [&](Block arm, Block source) {
    return arm == merge ? source == header
                        : sole_predecessor(arm) == header && cfg.dominates(arm, source);
  };
  bool changed = false;
  for (const Phi phi : merge.phis()) {
    if (phi.input_count() != 2 || !can_select(phi.type())) continue;
    const uint32_t on_true = comes_from(branch.if_true(), phi.predecessor(0)) ? 0 : 1;
    if (!comes_from(branch.if_true(), phi.predecessor(on_true)) ||
        !comes_from(branch.if_false(), phi.predecessor(1 - on_true)) ||
        !cfg.reaches(phi.value(0), header) || !cfg.reaches(phi.value(1), header))
      continue;
    phi.replace_with(select_for(phi, branch.selector(), phi.value(on_true), phi.value(1 - on_true),
                                Builder::before(branch)));
    changed = true;
  }
  return changed;
}

// Moving lanes about and negating them cost a GPU nothing. A wide lane counts twice.
uint32_t computed_lanes(Inst inst) {
  if (inst.is(Op::CompositeExtract, Op::CompositeInsert, Op::CompositeConstruct, Op::VectorShuffle,
              Op::Bitcast, Op::FNegate, Op::AccessChain))
    return 0;
  return inst.type().lanes() * (inst.type().lane_type().width() > 32 ? 2 : 1);
}

// How much of both arms together is worth running every time.
class Allowance {
 public:
  Allowance(Block fork, Conversion conversion) : condition_(fork.terminator().selector()) {
    const bool is_asked = has_any(fork.control(), SelectionControlMask::Flatten);
    most_instructions_ = is_asked ? kInstructionsIfAsked : kMostInstructions;
    // The driver drops one arm of a choice by a specialization constant.
    weighs_work_ = conversion == Conversion::ForSpeed && !is_asked && !condition_.is_global();
  }

  // False once too much is taken.
  bool take(Inst inst) {
    const uint32_t weight = effects(inst.op()).has(Effect::Costly) ? kCostlyOperation : 1;
    instructions_ += weight;
    work_ += weight * computed_lanes(inst);
    return instructions_ <= most_instructions_ &&
           (!weighs_work_ || work_ <= kWorkOfDivergentBranch);
  }

  // Once both arms are taken.
  bool beats_branching() const {
    return !weighs_work_ || work_ <= kWorkOfBranch || seems_divergent(condition_);
  }

 private:
  static constexpr uint32_t kMostInstructions = 32;
  static constexpr uint32_t kInstructionsIfAsked = 64;
  static constexpr uint32_t kCostlyOperation = 4;
  // In operations on one lane. Where invocations part ways, both arms run in any case.
  static constexpr uint32_t kWorkOfBranch = 8;
  static constexpr uint32_t kWorkOfDivergentBranch = 16;

  Inst condition_;
  uint32_t most_instructions_;
  bool weighs_work_;
  uint32_t instructions_ = 0;
  uint32_t work_ = 0;
};

// Both ways of a branch, up to the block where they meet. Other edges may lead there too.
class Diamond {
 public:
  Diamond(Block fork, Conversion conversion)
      : fork_(fork), branch_(fork.terminator()), allowance_(fork, conversion) {}

  bool convert() {
    if (has_any(fork_.control(), SelectionControlMask::DontFlatten)) return false;
    const Arm on_true = follow(branch_.if_true());
    const Arm on_false = on_true.join ? follow(branch_.if_false()) : Arm();
    const Block join = on_false.join;
    if (!join || on_true.join != join || on_true.last == on_false.last || join.is_loop_header() ||
        (fork_.merge() && fork_.merge_block() != join) || !allowance_.beats_branching() ||
        !pair_inputs(on_true, on_false))
      return false;

    for (const Block block : blocks_) hoist(block);
    for (const Choice& choice : choices_) merge_inputs(choice);
    branch_.rewrite(Op::Branch, {join});
    if (fork_.merge()) fork_.merge().erase();
    for (const Block block : blocks_) block.erase();
    return true;
  }

 private:
  struct Arm {
    Block last;
    Block join;
  };
  struct Choice {
    Phi phi;
    uint32_t true_input;
    uint32_t false_input;
  };

  // Null if the way there is not a cheap, harmless chain of blocks.
  Arm follow(Block block) {
    Block last = fork_;
    for (; is_only_entered_from(block, last);
         last = block, block = block.terminator().jump_target()) {
      if (!block.terminator().is_jump() || block.merge() || blocks_.size() == kMaxBlocks ||
          !can_afford(block))
        return {};
      blocks_.push_back(block);
    }
    return {last, block};
  }

  bool can_afford(Block block) {
    for (const Inst inst : block.insts()) {
      if (inst.has(Trait::DebugInfo) || inst == block.last()) continue;
      if (!needs_no_guard(inst) || !allowance_.take(inst)) return false;
    }
    return true;
  }

  // Goes by the uses of the two blocks, as the join may have very many predecessors.
  bool pair_inputs(Arm on_true, Arm on_false) {
    SideTable<uint32_t> false_ordinal(fork_.module());
    for (const Use use : on_false.last.uses()) {
      if (use.user().is(Op::Phi)) false_ordinal.set(use.user(), Phi::input_of(use) + 1);
    }
    for (const Use use : on_true.last.uses()) {
      const auto phi = use.user().as<Phi>();
      if (!phi) continue;
      if (false_ordinal[phi] == 0) return false;
      const Choice choice{phi, Phi::input_of(use), false_ordinal[phi] - 1};
      choices_.push_back(choice);
      if (phi.value(choice.true_input) == phi.value(choice.false_input)) continue;
      if (!can_select(phi.type())) return false;
    }
    return true;
  }

  // A debug value is only true in its arm, so it goes with the block.
  void hoist(Block block) const {
    for (const Inst inst : block.insts()) {
      if (inst == block.last() || inst.has(Trait::DebugInfo)) continue;
      drop_promises(inst);
      inst.move_before(branch_);
    }
  }

  void merge_inputs(Choice choice) const {
    const Phi phi = choice.phi;
    const Inst chosen = select_for(phi, branch_.selector(), phi.value(choice.true_input),
                                   phi.value(choice.false_input), Builder::before(branch_));
    if (phi.input_count() == 2) {
      phi.replace_with(chosen);
      return;
    }
    phi.set_input(choice.true_input, chosen, fork_);
    phi.remove_input(choice.false_input);
  }

  Block fork_;
  Terminator branch_;
  Vec<Block> blocks_;
  Vec<Choice> choices_;
  Allowance allowance_;
};

}  // namespace

bool convert_phis(Function function) {
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block block : cfg.dominator_order()) {
    if (block.merge().is(Op::SelectionMerge) && block.terminator().is_conditional() &&
        !has_any(block.control(), SelectionControlMask::DontFlatten))
      changed |= select_at_merge(block, cfg);
  }
  return changed;
}

bool convert_selections(Function function, Conversion conversion) {
  if (!function.entry().next()) return false;
  const std::span<const Block> blocks = Cfg::of(function).dominator_order();
  bool changed = false;
  for (size_t i = blocks.size(); i-- > 0;) {
    const Block block = blocks[i];
    if (!block.is_erased() && !block.is_loop_header() && block.terminator().is_conditional())
      changed |= Diamond(block, conversion).convert();
  }
  return changed;
}

}  // namespace spur::passes
