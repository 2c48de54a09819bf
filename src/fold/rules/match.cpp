#include "fold/rules/match.hpp"

#include "fold/constants.hpp"

namespace spur::fold::rules {
namespace {

using namespace ir;

// The literal of a pattern that `value` is, if any.
std::optional<int> literal_of(Inst value) {
  const std::optional<uint64_t> bits = splat_bits(value);
  if (!bits) return std::nullopt;
  const Type type = value.type().lane_type();
  if (type.is_float()) {
    if (!type.is_ieee_float() || !FloatFormat::exists(type.width())) return std::nullopt;
    const FloatFormat format(type.width());
    if (format.magnitude(*bits) == 0) return 0;
    if (format.magnitude(*bits) != format.power_of_two(0)) return std::nullopt;
    return (*bits & format.sign_bit()) != 0 ? -1 : 1;
  }
  if (type.width() > 64) return std::nullopt;
  if (*bits <= 1) return static_cast<int>(*bits);
  return *bits == low_bits(type.width()) ? std::optional(-1) : std::nullopt;
}

class Matcher {
 public:
  // Bit i of `swaps` swaps the first two operands of node i.
  Matcher(const Pattern& pattern, uint32_t swaps) : nodes_(pattern.nodes), swaps_(swaps) {}

  bool matches(Inst value) {
    const bool is_swapped = (swaps_ >> next_ & 1) != 0;
    const Node node = nodes_[next_++];
    if (node.kind == Node::Literal) return literal_of(value) == node.value;
    if (node.kind != Node::Operation) {
      Inst& variable = found.variables[node.value];
      if (variable) return variable == value;
      variable = value;
      return node.kind == Node::Any || value.is_constant();
    }
    const auto count = static_cast<uint32_t>(node.value);
    if (value.op() != node.op || value.operand_count() != count) return false;
    found.matched[found.operation_count++] = value;
    for (uint32_t i = 0; i < count; ++i) {
      if (!matches(value.operand(is_swapped && i < 2 ? 1 - i : i))) return false;
    }
    return true;
  }

  Match found;

 private:
  const Node* nodes_;
  uint32_t swaps_;
  uint32_t next_ = 0;
};

// The effects table leaves out those that differ in NaN or in the sign of zero. No rule depends on
// either without having the freedom to ignore it.
bool commutes(Op op) {
  return effects(op).has(Effect::Commutative) ||
         one_of(op, Op::GlslFMin, Op::GlslFMax, Op::GlslFma);
}

}  // namespace

Summary summarize_operands(Inst inst) {
  Summary summary = 0;
  Inst previous;
  inst.for_each_id([&](Inst operand) {
    if (operand == previous) summary |= kRepeatsOperand;
    previous = operand;
    if (!operand.is_constant()) {
      summary |= has_operation(operand.op());
      return;
    }
    const std::optional<int> number = literal_of(operand);
    summary |= kHasConstant | (number ? has_literal(*number) : 0);
  });
  return summary;
}

std::optional<Match> match(const Pattern& pattern, Inst root) {
  uint32_t swappable = 0;
  for (uint32_t i = 0; i < pattern.size; ++i) {
    if (pattern.nodes[i].kind == Node::Operation && commutes(pattern.nodes[i].op))
      swappable |= 1U << i;
  }
  // Counts through the subsets of `swappable`.
  uint32_t swaps = 0;
  do {
    Matcher matcher(pattern, swaps);
    if (matcher.matches(root)) return matcher.found;
    swaps = (swaps - swappable) & swappable;
  } while (swaps != 0);
  return std::nullopt;
}

}  // namespace spur::fold::rules
