#include "fold/rules/apply.hpp"

#include <algorithm>

#include "analysis/poison.hpp"
#include "fold/rewrites.hpp"
#include "fold/rules/match.hpp"
#include "ir/builder.hpp"

namespace spur::fold::rules {
namespace {

using namespace ir;

class Application {
 public:
  Application(const Rule& rule, const Match& match, const FloatPolicy& policy)
      : rule_(rule), match_(match), policy_(policy), root_(match.operations()[0]) {}

  Inst run() const {
    if (!suits_types()) return {};
    for (const Inst operation : match_.operations()) {
      if (rule_.needs != Freedom::None && !policy_.grants(operation, rule_.needs)) return {};
    }
    if (rule_.guard.size != 0 && !guard_holds()) return {};
    const Node* node = rule_.to.nodes;
    if (node->kind == Node::Literal) return literal_constant(root_.type(), node->value);
    if (const Inst existing = find_existing(node)) return reuse(existing);
    return can_rewrite() && is_no_larger() ? rewrite() : Inst();
  }

 private:
  std::span<const Inst> inner() const { return match_.operations().subspan(1); }

  // A selection is logic only between Booleans of the same shape as its condition. Even then it
  // stops the poison of the operand that it does not choose, which logic passes on.
  bool suits_types() const {
    const Type type = root_.type();
    if (root_.is(Op::Select) && rule_.to.nodes[0].op != Op::Select) {
      const Select select(root_);
      const auto is_sound = [&](Inst arm) {
        return arm == select.condition() || !may_be_poison(arm);
      };
      return select.condition().type() == type && is_sound(select.if_true()) &&
             is_sound(select.if_false());
    }
    return type.lane_type().is_scalar() || type.is_matrix();
  }

  static uint64_t literal_bits(Type type, int number) {
    const Type lane = type.lane_type();
    if (!lane.is_float()) return static_cast<uint64_t>(number);
    return *FloatFormat(lane.width()).encode(number, Rounding::NearestEven);
  }
  static Inst literal_constant(Type type, int number) {
    return shape_of(type) ? type.module().constant(type, literal_bits(type, number)) : Inst();
  }

  // That of the leftmost variable.
  Type type_of(const Node* node) const {
    const Node* variable = std::find_if(node, skip(node), [](const Node& each) {
      return one_of(each.kind, Node::Any, Node::Constant);
    });
    return variable != skip(node) ? match_.variables[variable->value].type() : Type();
  }

  // Literals have type `type`. Nothing is added to the module.
  std::optional<Numbers> compute(const Node* node, Type type) const {
    if (node->kind == Node::Constant) return numbers_of(match_.variables[node->value]);
    const std::optional<Shape> shape = shape_of(type);
    if (!shape) return std::nullopt;
    if (node->kind != Node::Operation) {
      const int number = node->kind == Node::Literal
                             ? node->value
                             : static_cast<int>(root_.type().lane_type().width());
      Numbers numbers{*shape};
      std::fill_n(numbers.lanes, shape->count(),
                  literal_bits(type, number) & low_bits(shape->width));
      return numbers;
    }
    Numbers operands[kMaxOperands];
    const Node* child = node + 1;
    for (int i = 0; i < node->value; ++i, child = skip(child)) {
      const std::optional<Numbers> operand = compute(child, type);
      if (!operand) return std::nullopt;
      operands[i] = *operand;
    }
    const bool is_test = node == rule_.guard.nodes;
    return evaluate(node->op, {is_test ? 1 : shape->width, shape->rows},
                    {operands, static_cast<size_t>(node->value)}, policy_.mode_of(root_))
        .known();
  }

  bool guard_holds() const {
    const std::optional<Numbers> test = compute(rule_.guard.nodes, type_of(rule_.guard.nodes));
    return test && std::count(test->lanes, test->lanes + test->rows, 0) == 0;
  }

  // Null if it overflows, which the two separate operations might not have.
  Inst computed_constant(const Node* node) const {
    const Type type = type_of(node);
    const std::optional<Numbers> numbers = compute(node, type);
    if (!numbers) return {};
    const auto is_finite = [&](uint64_t bits) {
      return FloatFormat(numbers->width).is_finite(bits);
    };
    if (type.lane_type().is_float() &&
        !std::all_of(numbers->lanes, numbers->lanes + numbers->rows, is_finite))
      return {};
    return make_constant(type, *numbers);
  }

  // A variable, or a matched instruction that the replacement repeats.
  Inst find_existing(const Node* node) const {
    if (node->kind != Node::Operation) return match_.variables[node->value];
    const Node* end = skip(node);
    const Node* from = rule_.from.nodes;
    const Node* same = std::search(from, from + rule_.from.size, node, end);
    if (same == from + rule_.from.size) return {};
    const auto is_operation = [](const Node& each) { return each.kind == Node::Operation; };
    return match_.operations()[std::count_if(from, same, is_operation)];
  }

  Inst reuse(Inst value) const {
    if (value.type() == root_.type()) return value;
    // They differ in signedness. A promise not to wrap would not suit the bitcast.
    return root_.has(Trait::OtherDecoration) || root_.type().is_matrix() ? Inst()
                                                                         : as_type_of(root_, value);
  }

  // The root's decorations will describe the work of all the matched instructions.
  bool can_rewrite() const {
    if (root_.has(Trait::OtherDecoration)) return false;
    return std::all_of(inner().begin(), inner().end(), [&](Inst operation) {
      if (operation.has(Trait::NoContraction)) return false;
      if (operation.type().lane_type().is_float() && operation.has(Trait::OtherDecoration))
        return false;
      if (operation.has(Trait::FastMathMode) != root_.has(Trait::FastMathMode)) return false;
      return !root_.has(Trait::FastMathMode) ||
             policy_.freedoms_of(operation) == policy_.freedoms_of(root_);
    });
  }

  // A new instruction, or a costlier one, must be paid for by the inner ones that die.
  bool is_no_larger() const {
    const bool adds = std::any_of(rule_.to.nodes + 1, rule_.to.nodes + rule_.to.size,
                                  [](const Node& node) { return node.kind == Node::Operation; });
    const Node& result = rule_.to.nodes[0];
    const bool is_costlier = result.kind == Node::Operation &&
                             effects(result.op).has(Effect::Costly) &&
                             !effects(root_.op()).has(Effect::Costly);
    return !(adds || is_costlier) ||
           std::all_of(inner().begin(), inner().end(),
                       [](Inst operation) { return operation.has_one_use(); });
  }

  // Whether `node`, an operand of the replacement, is the scalar that the other is scaled by.
  bool is_scale(const Node* node) const {
    return rule_.to.nodes[0].is_scaling() && node == skip(rule_.to.nodes + 1);
  }

  // A product of two scales may overflow where the vector would not have. That is permitted, but
  // too likely in 16 bits, and certain for constants that the other rules have left apart.
  bool can_build(const Node* node) const {
    if (!is_scale(node)) return true;
    const auto is_suited = [&](Inst operation) {
      return operation.block() == root_.block() && !operation.has(Trait::RelaxedPrecision);
    };
    return type_of(node).width() >= 32 && std::ranges::all_of(match_.operations(), is_suited) &&
           !(match_.variables[node[1].value].is_constant() &&
             match_.variables[node[2].value].is_constant());
  }

  // One operation on variables.
  Inst build_operation(const Node* node) const {
    OperandList operands;
    for (int i = 1; i <= node->value; ++i) operands.push_back(match_.variables[node[i].value]);
    const Type type = is_scale(node) ? type_of(node) : root_.type();
    const Inst made = Builder::before(root_).make(node->op, type, operands);
    root_.module().copy_decorations(root_, made);
    return made;
  }

  Inst rewrite() const {
    const Node* const first = rule_.to.nodes + 1;
    const Node* const end = skip(rule_.to.nodes);
    // Whatever can fail comes before the first edit.
    OperandList operands;
    for (const Node* node = first; node != end; node = skip(node)) {
      Inst operand = node->kind != Node::Operation ? match_.variables[node->value] : Inst();
      if (!operand && is_constant_expression(node)) {
        if (!(operand = computed_constant(node))) return {};
      } else if (!operand && !can_build(node)) {
        return {};
      }
      operands.push_back(operand);
    }
    for (const Inst operation : inner()) absorb_precision(root_, operation);
    Operand* operand = operands.begin();
    for (const Node* node = first; node != end; node = skip(node), ++operand) {
      if (operand->value == 0) *operand = build_operation(node);
    }
    return rewritten(root_, rule_.to.nodes[0].op, operands);
  }

  const Rule& rule_;
  const Match& match_;
  const FloatPolicy& policy_;
  Inst root_;
};

}  // namespace

Inst apply(const Rule& rule, Inst inst, const FloatPolicy& policy) {
  Match found;
  return match(rule.from, inst, found) ? Application(rule, found, policy).run() : Inst();
}

Inst apply_any(Inst inst, const FloatPolicy& policy) {
  const std::span<const Candidate> candidates = kIndex.candidates_for(inst.op());
  if (candidates.empty()) return {};
  const Summary summary = summarize_operands(inst);
  std::optional<InnerSummary> inner;
  for (const Candidate& candidate : candidates) {
    if ((candidate.wanted_from_here & summary) == 0) break;
    if ((candidate.summary & ~summary) != 0) continue;
    if (candidate.inner != 0 && !inner) inner = summarize_inner_operands(inst);
    if ((candidate.inner & ~inner.value_or(0)) != 0) continue;
    if (const Inst result = apply(all_rules()[candidate.rule], inst, policy)) return result;
  }
  return {};
}

}  // namespace spur::fold::rules
