#include "passes/scalar/range_folding.hpp"

#include <algorithm>
#include <bit>

#include "analysis/legality.hpp"
#include "analysis/value_ranges.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "fold/rewrites.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxLanes = 4;

class RangeFolder {
 public:
  RangeFolder(Function function, BuiltInRanges& built_ins)
      : module_(function.module()), cfg_(Cfg::of(function)), built_ins_(built_ins) {}

  SimplifyResult run() {
    for (const Block block : cfg_.dominator_order()) {
      block_ = block;
      for (const Inst inst : block.insts()) visit(inst);
    }
    // These change the graph, so they wait until the ranges are no longer needed.
    for (const Narrowing& narrowing : narrowings_) drop_cases(narrowing);
    if (!narrowings_.empty()) {
      const Function function = cfg_.function();
      remove_unreachable_blocks(function);
      sort_blocks(function);
    }
    return result_;
  }

 private:
  struct Narrowing {
    Terminator branch;
    IntRange range;
  };

  ValueRanges& ranges() {
    if (!ranges_) ranges_.emplace(cfg_, built_ins_);
    return *ranges_;
  }

  static bool is_foldable(Inst value) {
    const Type type = value.type();
    return ValueRanges::applies_to(type) && type.lanes() <= kMaxLanes && fold::has_constants(type);
  }

  void visit(Inst inst) {
    using enum Order;
    switch (inst.op()) {
      case Op::Switch: visit_switch(Terminator(inst)); return;
      case Op::BranchConditional: decide_operand(inst, 0); return;
      case Op::Select:
        decide_operand(inst, 0);
        if (inst.type().is_bool()) {
          decide_operand(inst, 1);
          decide_operand(inst, 2);
        }
        decide_on_edge(Select(inst));
        return;
      case Op::LogicalAnd:
      case Op::LogicalOr:
        decide_operand(inst, 0);
        decide_operand(inst, 1);
        return;
      case Op::GlslUMin: fold_extreme(inst, Unsigned, Relation::kLess); return;
      case Op::GlslUMax: fold_extreme(inst, Unsigned, Relation::kGreater); return;
      case Op::GlslSMin: fold_extreme(inst, Signed, Relation::kLess); return;
      case Op::GlslSMax: fold_extreme(inst, Signed, Relation::kGreater); return;
      case Op::GlslUClamp: fold_clamp(inst, Unsigned); return;
      case Op::GlslSClamp: fold_clamp(inst, Signed); return;
      case Op::GlslSAbs:
        if (is_foldable(inst) && is_non_negative(Unary(inst).input()))
          replace(inst, Unary(inst).input());
        return;
      case Op::BitwiseAnd: fold_mask(Binary(inst)); return;
      case Op::UDiv:
      case Op::SDiv:
      case Op::UMod:
      case Op::SRem:
      case Op::SMod: fold_division(Binary(inst)); return;
      default:
        if (Relation::of(inst.op())) fold_comparison(Binary(inst));
    }
  }

  template <typename Test>
  static bool in_all_lanes(Inst value, Test&& test) {
    for (uint32_t lane = 0; lane < value.type().lanes(); ++lane) {
      if (!test(lane)) return false;
    }
    return true;
  }

  IntRange range(Inst value, uint32_t lane) { return ranges().of(value, lane, block_); }

  bool is_non_negative(Inst value) {
    return in_all_lanes(value, [&](uint32_t lane) { return range(value, lane).is_non_negative(); });
  }

  bool only_compares_as(uint8_t outcomes, Inst left, Inst right, Order order) {
    return in_all_lanes(left, [&](uint32_t lane) {
      return (ranges().compare(left, right, lane, order, block_) & ~outcomes) == 0;
    });
  }

  // Null unless all its lanes are known to be one number.
  Inst constant_for(Inst value) {
    if (!is_foldable(value)) return {};
    const std::optional<uint64_t> bits = range(value, 0).only_value();
    const auto agrees = [&](uint32_t lane) {
      return lane == 0 || range(value, lane).only_value() == bits;
    };
    return bits && in_all_lanes(value, agrees) ? module_.constant(value.type(), *bits) : Inst();
  }

  void replace(Inst inst, Inst value) {
    if (!may_replace(inst, value)) return;
    if (value.type() == inst.type()) {
      inst.replace_with(value);
    } else {
      inst.rewrite(Op::Bitcast, {value});
    }
    result_.changed = true;
    result_.unsettled |= value.is_constant();
  }

  void rewrite(Inst inst, Op op, Operands operands) {
    inst.rewrite(op, operands);
    result_.changed = true;
  }

  // The commonest comparison is the dearest to judge, and the least likely to be decided.
  bool only_ends_loop(Binary test) const {
    const Block header = cfg_.loop_around(block_);
    const Terminator branch = block_.terminator();
    const Inst counter = test.left();
    return header && branch.is_conditional() && branch.selector() == test &&
           branch.if_false() == header.merge_block() && counter.is(Op::Phi) &&
           counter.block() == header &&
           (block_ == header || block_ == header.terminator().jump_target());
  }

  void fold_comparison(Binary test) {
    if (const Inst constant = only_ends_loop(test) ? Inst() : constant_for(test))
      replace(test, constant);
  }

  // Value numbering leaves one comparison for all the places that make it.
  void decide_operand(Inst user, uint32_t index) {
    const Inst condition = user.operand(index);
    if (condition.is_constant() || condition.block() == block_ ||
        !ranges().knows_more_at(block_, condition))
      return;
    if (const Inst constant = constant_for(condition)) {
      user.set_operand(index, constant);
      result_ = {true, true};
    }
  }

  // The next value of a counter may be chosen ahead of the test that ends its loop.
  void decide_on_edge(Select select) {
    const auto phi = select.only_user().as<Phi>();
    const Inst condition = select.condition();
    if (!phi || !phi.block().is_loop_header() || !condition.type().is_bool()) return;
    const Use use = *select.uses();
    const Block source = phi.predecessor(Phi::input_of(use));
    if (!cfg_.is_reachable(source) || !ranges().knows_more_at(source, condition)) return;
    const std::optional<uint64_t> outcome = ranges().of(condition, 0, source).only_value();
    const Inst chosen = outcome == 1 ? select.if_true() : select.if_false();
    if (!outcome || !may_replace(select, chosen)) return;
    use.set(chosen);
    result_ = {true, true};
  }

  void fold_extreme(Inst inst, Order order, uint8_t side) {
    if (!is_foldable(inst)) return;
    const Binary extreme(inst);
    uint8_t possible = 0;
    for (uint32_t lane = 0; lane < inst.type().lanes(); ++lane)
      possible |= ranges().compare(extreme.left(), extreme.right(), lane, order, block_);
    if ((possible & ~(side | Relation::kEqual)) == 0) {
      replace(inst, extreme.left());
    } else if ((possible & side) == 0) {
      replace(inst, extreme.right());
    }
  }

  void fold_clamp(Inst clamp, Order order) {
    if (!is_foldable(clamp)) return;
    const Inst value = clamp.operand(0);
    const Inst low = clamp.operand(1);
    const Inst high = clamp.operand(2);
    const bool is_above =
        only_compares_as(Relation::kGreater | Relation::kEqual, value, low, order);
    const bool is_below = only_compares_as(Relation::kLess | Relation::kEqual, value, high, order);
    const bool is_signed = order == Order::Signed;
    if (is_above && is_below) {
      replace(clamp, value);
    } else if (is_above) {
      rewrite(clamp, is_signed ? Op::GlslSMin : Op::GlslUMin, {value, high});
    } else if (is_below) {
      rewrite(clamp, is_signed ? Op::GlslSMax : Op::GlslUMax, {value, low});
    }
  }

  void fold_mask(Binary inst) {
    const bool is_swapped = inst.left().is_constant();
    const Inst value = is_swapped ? inst.right() : inst.left();
    const Inst mask = is_swapped ? inst.left() : inst.right();
    if (!mask.is_constant() || !is_foldable(inst)) return;
    bool keeps_all = true;
    bool keeps_none = true;
    for (uint32_t lane = 0; lane < inst.type().lanes(); ++lane) {
      const uint64_t possible = range(value, lane).possible_ones();
      const IntRange kept = range(mask, lane);
      keeps_all &= (possible & ~kept.ones()) == 0;
      keeps_none &= (possible & kept.possible_ones()) == 0;
    }
    if (keeps_all || keeps_none) replace(inst, keeps_none ? module_.zero(inst.type()) : value);
  }

  void fold_division(Binary inst) {
    if (!is_foldable(inst)) return;
    const bool is_signed = !inst.is(Op::UDiv, Op::UMod);
    const bool is_quotient = inst.is(Op::UDiv, Op::SDiv);
    if (const Inst remainder = is_quotient ? Inst() : constant_for(inst)) {
      replace(inst, remainder);
      return;
    }
    if (is_signed && !is_non_negative(inst.left())) return;
    if (only_compares_as(Relation::kLess, inst.left(), inst.right(),
                         is_signed ? Order::Signed : Order::Unsigned)) {
      replace(inst, is_quotient ? module_.zero(inst.type()) : inst.left());
      return;
    }
    // A driver does this itself for unsigned numbers.
    const uint64_t divisor = fold::splat_bits(inst.right()).value_or(0);
    if (!is_signed || !std::has_single_bit(divisor) || !is_non_negative(inst.right())) return;
    const uint64_t operand = is_quotient ? std::countr_zero(divisor) : divisor - 1;
    rewrite(inst, is_quotient ? Op::ShiftRightLogical : Op::BitwiseAnd,
            {inst.left(), module_.constant(inst.type(), operand)});
  }

  void visit_switch(Terminator branch) {
    const Inst selector = branch.selector();
    if (selector.is_constant() || branch.is_default_only_switch() || !is_foldable(selector)) return;
    const IntRange possible = range(selector, 0);
    if (const std::optional<uint64_t> bits = possible.only_value()) {
      branch.set_selector(module_.constant(selector.type(), *bits));
      result_ = {true, true};
    } else if (possible.width() == 32 && block_.merge() &&
               live_cases(branch, possible).size() != branch.operand_count() &&
               has_no_fall_through(block_, cfg_)) {
      narrowings_.push_back({branch, possible});
    }
  }

  // The operands of a switch on 32 bits. If its cases leave nothing out, the last is the default.
  static OperandList live_cases(Terminator branch, const IntRange& possible) {
    OperandList operands = {branch.selector(), branch.default_target()};
    for (uint32_t i = 2; i + 1 < branch.operand_count(); i += 2) {
      if (!possible.contains(branch.word(i))) continue;
      operands.push_back(branch.raw_operand(i));
      operands.push_back(branch.raw_operand(i + 1));
    }
    const uint64_t span = possible.greatest(Order::Unsigned) - possible.least(Order::Unsigned);
    if (operands.size() / 2 - 1 > span) {
      const Operand last = operands.pop();
      operands.pop();
      operands[1] = last;
    }
    return operands;
  }

  void drop_cases(const Narrowing& narrowing) {
    const Terminator branch = narrowing.branch;
    branch.set_operands(live_cases(branch, narrowing.range));
    remove_stale_phi_inputs(branch.block());
    result_ = {true, true};
  }

  Module& module_;
  const Cfg& cfg_;
  BuiltInRanges& built_ins_;
  std::optional<ValueRanges> ranges_;
  Block block_;
  Vec<Narrowing, 1> narrowings_;
  SimplifyResult result_;
};

}  // namespace

SimplifyResult fold_by_ranges(Function function, BuiltInRanges& built_ins) {
  return RangeFolder(function, built_ins).run();
}

}  // namespace spur::passes
