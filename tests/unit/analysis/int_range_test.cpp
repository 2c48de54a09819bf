// Ranges are checked against the evaluator: for every value at small widths, and for the values
// that the ranges were made from at the widths that shaders use.
#include "analysis/int_range.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "semantics/operations/lanes.hpp"

namespace spur {
namespace {

constexpr uint32_t kMaxListedWidth = 4;

// A range, and values that it must hold.
struct Example {
  IntRange range;
  std::vector<uint64_t> values;
};

class Examples {
 public:
  uint32_t width() { return std::array{1U, 3U, 4U, 4U, 8U, 32U, 64U}[random_() % 7]; }

  Example of_width(uint32_t width) {
    Example example{IntRange::exactly(width, 0)};
    for (uint64_t count = 1 + random_() % 3; count > 0; --count) {
      const IntRange value = IntRange::exactly(width, number(width));
      example.range = example.values.empty() ? value : example.range.united_with(value);
      example.values.push_back(*value.only_value());
    }
    if (width > kMaxListedWidth) return example;
    example.values.clear();
    for (uint64_t value = 0; value <= low_bits(width); ++value) {
      if (example.range.contains(value)) example.values.push_back(value);
    }
    return example;
  }

 private:
  uint64_t number(uint32_t width) {
    const uint64_t near = random_() % 8;
    const uint64_t sign = uint64_t{1} << (width - 1);
    const uint64_t any = random_();
    return std::array{near, near, -near, sign - near, sign + near, any, any >> 48}[random_() % 7];
  }

  std::mt19937_64 random_{1};
};

std::vector<Op> opcodes_with(bool (*has)(Op)) {
  std::vector<Op> found;
  for (uint32_t op = 0; op < kOpLimit; ++op) {
    if (has(static_cast<Op>(op))) found.push_back(static_cast<Op>(op));
  }
  return found;
}

// Calls `visit` with each choice of one value from each example.
template <typename Visit>
void for_each_choice(std::span<const Example> examples, std::vector<Lane>& chosen, Visit& visit) {
  if (examples.empty()) return visit();
  for (const uint64_t value : examples[0].values) {
    chosen.push_back({value, examples[0].range.width()});
    for_each_choice(examples.subspan(1), chosen, visit);
    chosen.pop_back();
  }
}

TEST(IntRange, HoldsEveryResultOfEveryOperation) {
  Examples examples;
  for (const Op op : opcodes_with([](Op each) { return ranged_operand_count(each) != 0; })) {
    const uint32_t count = ranged_operand_count(op);
    uint32_t results = 0;
    uint32_t bounded = 0;
    for (int trial = 0; trial < (count == 3 ? 400 : 1200); ++trial) {
      const bool is_logical = one_of(op, Op::LogicalNot, Op::LogicalAnd, Op::LogicalOr);
      const uint32_t width = is_logical ? 1 : examples.width();
      const bool converts = one_of(op, Op::UConvert, Op::SConvert, Op::BitCount);
      const uint32_t result_width = converts ? examples.width() : width;
      std::vector<Example> operands;
      std::vector<IntRange> ranges;
      for (uint32_t i = 0; i < count; ++i)
        ranges.push_back(operands.emplace_back(examples.of_width(width)).range);
      const IntRange result = range_of_operation(op, result_width, ranges);
      const bool is_anything = result.is_any();
      bounded += is_anything ? 0 : 1;

      std::vector<Lane> chosen;
      const auto check = [&] {
        const Outcome<uint64_t> value = evaluate_integer_lane(op, result_width, chosen);
        results += value ? 1 : 0;
        ASSERT_TRUE(value ? result.contains(*value) : is_anything)
            << "opcode " << raw(op) << " at width " << width << " on " << chosen.front().bits
            << " and " << chosen.back().bits;
      };
      for_each_choice(operands, chosen, check);
      if (HasFailure()) return;
    }
    EXPECT_GT(results, 0U) << raw(op);
    EXPECT_GT(bounded, 0U) << raw(op);
  }
}

TEST(IntRange, HoldsEveryOperandThatGivesAResult) {
  Examples examples;
  uint32_t bounded = 0;
  for (const Op op : opcodes_with([](Op each) { return ranged_operand_count(each) == 2; })) {
    for (int trial = 0; trial < 300; ++trial) {
      const uint32_t width = one_of(op, Op::LogicalAnd, Op::LogicalOr) ? 1 : examples.width();
      const Example sides[] = {examples.of_width(width), examples.of_width(width)};
      const IntRange others = examples.of_width(width).range;
      std::vector<Lane> chosen;
      const auto check = [&] {
        const Outcome<uint64_t> value = evaluate_integer_lane(op, width, chosen);
        if (!value) return;
        const IntRange exact = IntRange::exactly(width, *value);
        const IntRange result = trial % 2 == 0 ? exact : exact.united_with(others);
        const IntRange left = range_of_left_operand(op, result, chosen[1].bits);
        bounded += left.is_any() ? 0 : 1;
        ASSERT_TRUE(left.contains(chosen[0].bits)) << raw(op) << " at width " << width;
        ASSERT_TRUE(range_of_left_operand(op, result, std::nullopt).contains(chosen[0].bits));
      };
      for_each_choice(sides, chosen, check);
      if (HasFailure()) return;
    }
  }
  EXPECT_GT(bounded, 0U);
}

TEST(IntRange, KeepsEveryValueThatPassesAComparison) {
  Examples examples;
  for (const Op op : opcodes_with([](Op each) { return Relation::of(each).has_value(); })) {
    const Relation relation = *Relation::of(op);
    for (int trial = 0; trial < 1000; ++trial) {
      const uint32_t width = examples.width();
      const Example sides[] = {examples.of_width(width), examples.of_width(width)};
      const IntRange& left = sides[0].range;
      const IntRange& right = sides[1].range;
      std::vector<Lane> chosen;
      const auto check = [&] {
        const bool holds = *evaluate_integer_lane(op, 1, chosen) != 0;
        const Relation met = holds ? relation : relation.negated();
        ASSERT_NE(left.compared_with(right, met.order) & met.outcomes, 0);
        ASSERT_TRUE(left.where(met, right).contains(chosen[0].bits));
        ASSERT_TRUE(right.where(met.swapped(), left).contains(chosen[1].bits));
        const IntRange x = IntRange::exactly(width, chosen[0].bits);
        const IntRange y = IntRange::exactly(width, chosen[1].bits);
        for (const Order order : {Order::Unsigned, Order::Signed})
          ASSERT_NE(x.compared_with(y, order) & met.outcomes_in(order), 0);
      };
      for_each_choice(sides, chosen, check);
      if (HasFailure()) return;
    }
  }
}

TEST(IntRange, WideningLosesNoValue) {
  Examples examples;
  for (int trial = 0; trial < 5000; ++trial) {
    const uint32_t width = examples.width();
    const Example first = examples.of_width(width);
    const Example second = examples.of_width(width);
    const IntRange widened = first.range.widened_by(second.range);
    for (const Example* example : {&first, &second}) {
      for (const uint64_t value : example->values) {
        ASSERT_TRUE(widened.contains(value));
        ASSERT_TRUE(example->range.without_gaps().contains(value));
      }
    }
  }
}

}  // namespace
}  // namespace spur
