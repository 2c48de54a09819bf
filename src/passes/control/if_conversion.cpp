#include "passes/control/if_conversion.hpp"

#include "analysis/inst_effects.hpp"
#include "edit/blocks.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// In simple operations, for both arms together: about what a divergent branch costs.
constexpr uint32_t kBudget = 12;
constexpr uint32_t kBudgetIfAsked = 64;
constexpr uint32_t kCostlyOperation = 4;
// Inner selections that were converted leave a chain of blocks.
constexpr uint32_t kMaxBlocks = 16;

class Converter {
 public:
  explicit Converter(Block header)
      : header_(header), branch_(header.terminator()), merge_(header.merge_block()) {}

  bool run() {
    const uint32_t control = header_.merge().word(1);
    if (has_any(control, SelectionControlMask::DontFlatten) || merge_.is_loop_header())
      return false;
    const Block true_end = follow(branch_.if_true());
    const Block false_end = follow(branch_.if_false());
    const uint32_t budget =
        has_any(control, SelectionControlMask::Flatten) ? kBudgetIfAsked : kBudget;
    if (!true_end || !false_end || true_end == false_end || cost_ > budget) return false;
    for (const Phi phi : merge_.phis()) {
      // Selecting between pointers would make variable pointers of them.
      if (phi.input_count() != 2 || !can_select(phi.type()) ||
          phi.type().has(Trait::LogicalPointer) || !phi.value_from(true_end) ||
          !phi.value_from(false_end))
        return false;
    }

    for (const Block block : arms_) hoist(block);
    for (const Phi phi : merge_.phis()) {
      const Inst chosen = select(phi.value_from(true_end), phi.value_from(false_end), phi.type());
      copy_value_decorations(phi, chosen);
      phi.replace_with(chosen);
    }
    branch_.rewrite(Op::Branch, {merge_});
    header_.merge().erase();
    for (const Block block : arms_) block.erase();
    return true;
  }

 private:
  // The block from which the arm enters the merge block; null if it is not a plain, harmless chain.
  Block follow(Block block) {
    Block last = header_;
    for (; block != merge_; last = block, block = block.terminator().jump_target()) {
      if (!block.terminator().is_jump() || block.merge() || arms_.size() == kMaxBlocks ||
          !is_only_entered_from(block, last) || !add_cost(block))
        return {};
      arms_.push_back(block);
    }
    return last;
  }

  static bool is_only_entered_from(Block block, Block source) {
    for (const Use use : block.uses()) {
      if (!use.user().is(Op::Phi) && use.user() != source.last()) return false;
    }
    return true;
  }

  bool add_cost(Block block) {
    for (const Inst inst : block.insts()) {
      if (inst.has(Trait::DebugInfo) || inst == block.last()) continue;
      if (!is_speculatable(inst) || cost_ > kBudgetIfAsked) return false;
      cost_ += effects(inst.op()).has(Effect::Costly) ? kCostlyOperation : 1;
    }
    return true;
  }

  // A debug value is only true in its arm, so it goes with the block.
  void hoist(Block block) const {
    for (const Inst inst : block.insts()) {
      if (inst != block.last() && !inst.has(Trait::DebugInfo)) inst.move_before(branch_);
    }
  }

  Inst select(Inst if_true, Inst if_false, Type type) const {
    const Builder builder = Builder::before(branch_);
    Module& module = builder.module();
    Inst condition = branch_.selector();
    if (type.is_vector() && !module.features.is_at_least(4)) {
      condition =
          builder.make(Op::CompositeConstruct, module.vector_type(condition.type(), type.lanes()),
                       OperandList(type.lanes(), condition));
    }
    return builder.make(Op::Select, type, {condition, if_true, if_false});
  }

  Block header_;
  Terminator branch_;
  Block merge_;
  Vec<Block> arms_;
  uint32_t cost_ = 0;
};

}  // namespace

bool convert_selections(Function function) {
  if (!function.entry().next()) return false;
  const std::span<const Block> blocks = Cfg::of(function).dominator_order();
  bool changed = false;
  for (size_t i = blocks.size(); i-- > 0;) {
    const Block block = blocks[i];
    if (!block.is_erased() && block.merge().is(Op::SelectionMerge) &&
        block.terminator().is_conditional())
      changed |= Converter(block).run();
  }
  return changed;
}

}  // namespace spur::passes
