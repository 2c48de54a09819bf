#include "fold/rules/match.hpp"

#include <bit>

#include "fold/constants.hpp"
#include "support/short_list.hpp"

namespace spur::fold::rules {
namespace {

using namespace ir;

Summary literal_of_bits(uint64_t bits, Type type) {
  if (type.is_float()) {
    if (!type.is_ieee_float() || !FloatFormat::exists(type.width())) return 0;
    const FloatFormat format(type.width());
    if (format.magnitude(bits) == 0) return has_literal(0);
    if (format.magnitude(bits) != format.power_of_two(0)) return 0;
    return has_literal((bits & format.sign_bit()) != 0 ? -1 : 1);
  }
  if (type.width() > 64) return 0;
  if (bits <= 1) return has_literal(static_cast<int>(bits));
  return bits == low_bits(type.width()) ? has_literal(-1) : 0;
}

Summary literal_of_lanes(Inst constant) {
  const std::optional<uint64_t> bits = splat_bits(constant);
  return bits ? literal_of_bits(*bits, constant.type().lane_type()) : 0;
}

// The bit for the literal of a pattern that `value` is, or 0.
[[gnu::always_inline]] inline Summary literal_of(Inst value) {
  if (!value.is(Op::Constant)) return value.is_constant() ? literal_of_lanes(value) : 0;
  // Most constants are one word, which in no type is any of the literals.
  constexpr uint32_t kSign = 0x80000000;
  constexpr uint32_t kFloatOne = 0x3F800000;
  const uint32_t word = value.word(0);
  const bool is_ordinary =
      (word & ~kSign) > 1 && (word & ~kSign) != kFloatOne && word != UINT32_MAX;
  if (is_ordinary && value.type().width() == 32) return 0;
  return literal_of_bits(Constant(value).bits(), value.type());
}

// The effects table leaves out those that differ in NaN or in the sign of zero. No rule depends on
// either without having the freedom to ignore it.
bool commutes(Op op) {
  return effects(op).has(Effect::Commutative) ||
         one_of(op, Op::GlslFMin, Op::GlslFMax, Op::GlslFma);
}

class Matcher {
 public:
  Matcher(const Pattern& pattern, Match& found) : nodes_(pattern.nodes), found_(found) {}

  // After a mismatch, swaps the last commutative node before it that is still in order.
  bool search(Inst root) {
    while (!matches(root)) {
      if (choices_ == 0) return false;
      const uint32_t last = std::bit_floor(choices_);
      swaps_ = (swaps_ & (last - 1)) | last;
      next_ = choices_ = bound_ = found_.operation_count = 0;
    }
    return true;
  }

 private:
  bool matches(Inst value) {
    const uint32_t bit = 1U << next_;
    const Node node = nodes_[next_++];
    if (node.kind == Node::Literal) return literal_of(value) == has_literal(node.value);
    if (node.kind != Node::Operation) return binds(node, value);

    const auto count = static_cast<uint32_t>(node.value);
    if (value.op() != node.op || value.operand_count() != count) return false;
    found_.matched[found_.operation_count++] = value;
    const bool is_swapped = (swaps_ & bit) != 0;
    if (!is_swapped && commutes(node.op)) choices_ |= bit;
    for (uint32_t i = 0; i < count; ++i) {
      if (!matches(value.operand(is_swapped && i < 2 ? 1 - i : i))) return false;
    }
    return true;
  }

  bool binds(Node variable, Inst value) {
    const uint32_t bit = 1U << variable.value;
    if ((bound_ & bit) != 0) return found_.variables[variable.value] == value;
    bound_ |= bit;
    found_.variables[variable.value] = value;
    return variable.kind == Node::Any || value.is_constant();
  }

  const Node* nodes_;
  Match& found_;
  uint32_t next_ = 0;
  uint32_t bound_ = 0;    // A bit for each variable.
  uint32_t swaps_ = 0;    // A bit for each node whose first two operands are swapped.
  uint32_t choices_ = 0;  // A bit for each node passed whose operands might yet be.
};

}  // namespace

Summary summarize_operands(Inst inst) {
  Summary summary = 0;
  Inst previous;
  Op previous_op = Op::Nop;
  uint32_t position = 0;
  for (const Slot& slot : inst.slots()) {
    SPUR_ASSERT(slot.user != 0);
    const Inst operand = inst.at(slot.value);
    const Op op = operand.op();
    summary |= effects(op).has(Effect::IsConstant) ? kHasConstant | literal_of(operand)
                                                   : kIndex.has_operation(op);
    if (op == previous_op) summary |= kRepeatsOpcode | (operand == previous ? kRepeatsOperand : 0);
    if (position++ == 2 && operand == Unary(inst).input()) summary |= kRepeatsOperand;
    previous = operand;
    previous_op = op;
  }
  return summary;
}

InnerSummary summarize_inner_operands(Inst inst) {
  constexpr uint32_t kMostOperands = 3;  // Of any operation in a pattern.
  if (inst.operand_count() > kMostOperands) return 0;
  ShortList<Handle, kMostOperands + kMostOperands * kMostOperands> seen;
  for (const Slot& slot : inst.slots()) seen.push_back(slot.value);
  InnerSummary summary = 0;
  for (const Slot& slot : inst.slots()) {
    const Inst operand = inst.at(slot.value);
    if (operand.is_global() || operand.operand_count() > kMostOperands) continue;
    for (const Slot& inner : operand.slots()) {
      if (inner.user == 0) continue;
      if (inst.at(inner.value).is_constant()) summary |= kHasInnerConstant;
      for (const Handle known : seen) summary |= known == inner.value ? kRepeatsInnerOperand : 0;
      seen.push_back(inner.value);
    }
  }
  return summary;
}

bool match(const Pattern& pattern, Inst root, Match& found) {
  return Matcher(pattern, found).search(root);
}

}  // namespace spur::fold::rules
