// Every rule is applied to real instructions, which the evaluator then runs before and after.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "fold/constants.hpp"
#include "fold/rules/apply.hpp"
#include "fold/rules/match.hpp"
#include "workbench.hpp"

namespace spur::fold::rules {
namespace {

using namespace ir;

bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }
bool compares_integers(Op op) { return is_between(op, Op::IEqual, Op::SLessThanEqual); }
bool compares_floats(Op op) { return is_between(op, Op::FOrdEqual, Op::FUnordGreaterThanEqual); }
bool gives_boolean(Op op) {
  return is_between(op, Op::LogicalEqual, Op::LogicalNot) || compares_integers(op) ||
         compares_floats(op);
}
bool gives_float(Op op) {
  return one_of(op, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FNegate, Op::VectorTimesScalar,
                Op::GlslFAbs, Op::GlslFMin, Op::GlslFMax, Op::GlslFClamp, Op::GlslFMix,
                Op::GlslFloor, Op::GlslCeil, Op::GlslTrunc, Op::GlslPow, Op::GlslFma,
                Op::MatrixTimesVector, Op::VectorTimesMatrix);
}

uint64_t edge_integer(uint32_t width) {
  const uint64_t top = uint64_t{1} << (width - 1);
  return *rc::gen::element<uint64_t>(0, 1, 2, 3, width - 1, -1, -2, top, top - 1, 0x5A5A5A5A5A5A) &
         low_bits(width);
}

// Rules that change rounding get only values that they can regroup exactly.
uint64_t edge_float(uint32_t width, bool regroups) {
  const FloatFormat format(width);
  const auto bits = [&](double value) { return *format.encode(value, Rounding::NearestEven); };
  const uint64_t sign = *rc::gen::element<uint64_t>(0, format.sign_bit());
  if (regroups) return sign | bits(*rc::gen::element(0.0, 0.5, 1.0, 2.0, 8.0));
  return sign | *rc::gen::element<uint64_t>(0, 1, bits(0.1), bits(1), bits(2.5), bits(1000),
                                            format.infinity() - 1, format.infinity(),
                                            format.quiet_nan());
}

class Trial {
 public:
  explicit Trial(const Rule& rule) : rule_(rule) {
    const bool scales = std::any_of(rule.from.nodes, skip(rule.from.nodes), [](Node node) {
      return node.is_scaling() || node.op == Op::Transpose;
    });
    const uint32_t lanes = scales ? 2 : *rc::gen::element(1U, 1U, 2U);
    Module& module = bench_.module;
    booleans_ = module.vector_type(module.bool_type(), lanes);
    floats_ = module.vector_type(module.float_type(*rc::gen::element(16U, 32U, 64U)), lanes);
    if (scales) matrices_ = Type(module.intern(Op::TypeMatrix, {}, {floats_, literal(2)}));
    integers_ = module.vector_type(
        module.int_type(*rc::gen::element(8U, 16U, 32U, 64U), *rc::gen::arbitrary<bool>()), lanes);
  }

  // Whether the rule applied, and to operands for which it promises something.
  bool run() {
    const Node* node = rule_.from.nodes;
    const Op op = node->op;
    const bool is_logic = gives_boolean(op) || gives_boolean(rule_.to.nodes[0].op);
    const bool gives_matrix = one_of(op, Op::Transpose, Op::MatrixTimesScalar);
    const Inst root = build(node, gives_matrix      ? matrices_
                                  : is_logic        ? booleans_
                                  : gives_float(op) ? floats_
                                                    : integers_);
    flushes_ = !needs(Freedom::NoFlush) && *rc::gen::arbitrary<bool>();
    const std::optional<Numbers> before = interpret(root);
    const bool is_covered = before && !met_excluded_value_;

    RC_ASSERT(is_indexed(root));
    const Inst result = apply(rule_, root, FloatPolicy(bench_.module, false));
    if (!result || !is_covered) return false;
    RC_ASSERT(result.type() == root.type());
    const std::optional<Numbers> after = interpret(result);
    // The evaluator declines a few results that are defined, such as the minimum of two zeros.
    if (!after && root.type().lane_type().is_float()) return false;
    RC_ASSERT(after.has_value());
    for (uint32_t lane = 0; lane < before->count(); ++lane)
      RC_ASSERT(canonical(root.type(), before->lanes[lane]) ==
                canonical(root.type(), after->lanes[lane]));
    return true;
  }

 private:
  bool needs(Freedom freedom) const { return has_any(raw(rule_.needs), freedom); }

  bool is_indexed(Inst root) const {
    const auto candidates = kIndex.candidates_for(root.op());
    const Summary summary = summarize_operands(root);
    return std::any_of(candidates.begin(), candidates.end(), [&](const Candidate& each) {
      return &all_rules()[each.rule] == &rule_ && (each.summary & ~summary) == 0 &&
             (each.wanted_from_here & summary) != 0;
    });
  }

  Type operand_type(Op op, int index, Type result) const {
    if (op == Op::Select && index == 0) return booleans_;
    if (op == (index == 0 ? Op::MatrixTimesVector : Op::VectorTimesMatrix)) return matrices_;
    if (one_of(op, Op::VectorTimesScalar, Op::MatrixTimesScalar) && index == 1)
      return floats_.lane_type();
    return compares_integers(op) ? integers_ : compares_floats(op) ? floats_ : result;
  }

  Inst build(const Node*& next, Type type) {
    const Node node = *next++;
    if (node.kind == Node::Literal) return literal_constant(type, node.value);
    if (node.kind != Node::Operation) {
      Inst& variable = variables_[node.value];
      if (!variable) variable = edge_value(type, node.kind == Node::Constant);
      return variable;
    }
    OperandList operands;
    for (int i = 0; i < node.value; ++i)
      operands.push_back(build(next, operand_type(node.op, i, type)));
    if (effects(node.op).has(Effect::Commutative) && *rc::gen::arbitrary<bool>())
      std::swap(operands[0], operands[1]);
    return bench_.make(node.op, type, operands);
  }

  Inst literal_constant(Type type, int number) {
    if (!type.lane_type().is_float()) return bench_.module.constant(type, number);
    const double value = number == 0 ? *rc::gen::element(0.0, -0.0) : number;
    const FloatFormat format(type.lane_type().width());
    return bench_.module.constant(type, *format.encode(value, Rounding::NearestEven));
  }

  Inst edge_value(Type type, bool is_constant) {
    Numbers numbers{*shape_of(type)};
    for (uint32_t lane = 0; lane < numbers.count(); ++lane) {
      numbers.lanes[lane] = type.lane_type().is_float() || type.is_matrix()
                                ? edge_float(numbers.width, needs(Freedom::Reassociate))
                                : edge_integer(numbers.width);
    }
    if (is_constant) return make_constant(type, numbers);
    // Some rules apply only where there is no poison.
    const Inst unknown = bench_.make(Op::FreezeKHR, type, {bench_.unknown(type)});
    inputs_[unknown.handle()] = numbers;
    return unknown;
  }

  // As a device that flushes sees the operands and the result of an operation.
  Numbers flushed(Numbers numbers, Type type) {
    if (!type.lane_type().is_float()) return numbers;
    const FloatFormat format(numbers.width);
    for (uint64_t& bits : std::span(numbers.lanes, numbers.rows)) {
      if (flushes_ && format.is_denormal(bits)) bits &= format.sign_bit();
      if (!format.is_finite(bits))
        met_excluded_value_ |= needs(format.is_nan(bits) ? Freedom::NoNaN : Freedom::NoInf);
    }
    return numbers;
  }

  std::optional<Numbers> interpret(Inst value) {
    if (value.is_constant()) return numbers_of(value);
    if (inputs_.contains(value.handle())) return inputs_[value.handle()];
    std::vector<Numbers> operands;
    for (uint32_t i = 0; i < value.operand_count(); ++i) {
      const std::optional<Numbers> operand = interpret(value.operand(i));
      if (!operand) return std::nullopt;
      operands.push_back(flushed(*operand, value.operand(i).type()));
    }
    const FloatMode mode{.keeps_denormals = true, .approximates = true};
    const Outcome<Numbers> result = evaluate(value.op(), *shape_of(value.type()), operands, mode);
    return result ? std::optional(flushed(*result, value.type())) : std::nullopt;
  }

  uint64_t canonical(Type type, uint64_t bits) const {
    if (type.is_matrix()) type = type.element(0);
    if (!type.lane_type().is_float()) return bits;
    const FloatFormat format(type.lane_type().width());
    if (format.is_nan(bits)) return format.quiet_nan();
    return needs(Freedom::NoSignedZero) && format.magnitude(bits) == 0 ? 0 : bits;
  }

  const Rule& rule_;
  Workbench bench_;
  Type booleans_, integers_, floats_, matrices_;
  Inst variables_[kVariableCount];
  std::map<Handle, Numbers> inputs_;
  bool flushes_ = false;
  bool met_excluded_value_ = false;
};

class EachRule : public testing::TestWithParam<size_t> {};

TEST_P(EachRule, KeepsTheValueOnEdgeCases) {
  const Rule& rule = all_rules()[GetParam()];
  SCOPED_TRACE(name_of(rule));
  int compared = 0;
  rc::detail::checkGTest([&] {
    for (int trial = 0; trial < 4; ++trial) compared += Trial(rule).run();
  });
  EXPECT_GT(compared, 0);
}

TEST(Rules, EachHasANameOfItsOwn) {
  std::set<std::string> names;
  for (const Rule& rule : all_rules()) EXPECT_TRUE(names.insert(name_of(rule)).second);
  EXPECT_TRUE(names.contains("IAdd(IAdd(x, c1), c2) -> IAdd(x, IAdd(c1, c2))"));
}

INSTANTIATE_TEST_SUITE_P(Rules, EachRule, testing::Range<size_t>(0, all_rules().size()));

}  // namespace
}  // namespace spur::fold::rules
