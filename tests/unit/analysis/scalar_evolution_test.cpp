#include "analysis/scalar_evolution.hpp"

#include <gtest/gtest.h>

#include "sample.hpp"

namespace spur::ir {
namespace {

std::optional<int64_t> trips_of(const CountedLoop& shape) {
  Sample sample(shape.function());
  const Loop loop = sample.loop("i_header");
  return constant_trips(loop, loop.leading_test().value());
}

TEST(ScalarEvolution, FollowsLinearArithmetic) {
  Sample sample(CountedLoop{.body = R"(
    %twice = OpShiftLeftLogical %int %i %c1
    %sum = OpIAdd %int %twice %n
    %thrice = OpIMul %int %c3 %sum
    %value = OpISub %int %thrice %n)",
                            .start = "%c1",
                            .step = "%c2"}
                    .function());
  Affine form = evolution_of(sample["value"]);
  EXPECT_FALSE(form.is_invariant_in(sample.loop("i_header")));
  EXPECT_EQ(form.take(sample["i_header"]), 12);
  EXPECT_TRUE(form.is_invariant_in(sample.loop("i_header")));
  EXPECT_EQ(form.take(sample["n"]), 2);
  EXPECT_EQ(form, (Affine{32, 6}));
}

TEST(ScalarEvolution, LeavesProductsAndUnknownStepsWhole) {
  Sample sample(CountedLoop{.body = "%square = OpIMul %int %i %i", .step = "%n"}.function());
  for (const char* name : {"square", "i"})
    EXPECT_EQ(evolution_of(sample[name]), (Affine{32, 0, {{sample[name], 1}}}));
}

TEST(ScalarEvolution, CountsEachLoopOfANest) {
  Sample sample(
      CountedLoop{.body = CountedLoop{.counter = "j", .start = "%i", .step = "%c3"}.text()}
          .function());
  Affine form = evolution_of(sample["j"]);
  EXPECT_EQ(form.take(sample["i_header"]), 1);
  EXPECT_EQ(form.take(sample["j_header"]), 3);
}

TEST(ScalarEvolution, CountsTrips) {
  EXPECT_EQ(trips_of({}), 10);
  EXPECT_EQ(trips_of({.step = "%c3"}), 4);
  EXPECT_EQ(trips_of({.compare = "OpULessThanEqual", .step = "%c2"}), 6);
  EXPECT_EQ(trips_of({.compare = "OpINotEqual", .step = "%c2"}), 5);
  EXPECT_EQ(trips_of({.compare = "OpSGreaterThan"}), 0);
  EXPECT_EQ(trips_of({.compare = "OpINotEqual", .step = "%c3"}), std::nullopt);
  EXPECT_EQ(trips_of({.bound = "%n"}), std::nullopt);
}

TEST(ScalarEvolution, KnowsWhereANarrowCounterWraps) {
  CountedLoop loop{.type = "char", .start = "%char_100", .bound = "%char_127", .step = "%char_1"};
  EXPECT_EQ(trips_of(loop), 27);
  loop.compare = "OpSLessThanEqual";
  EXPECT_EQ(trips_of(loop), std::nullopt);
  loop.compare = "OpULessThanEqual";
  EXPECT_EQ(trips_of(loop), 28);
}

TEST(ScalarEvolution, BoundsUnknownTripCounts) {
  const auto bound_of = [](const CountedLoop& shape) {
    Sample sample(shape.function());
    const Loop loop = sample.loop("i_header");
    return most_trips(loop, loop.leading_test().value());
  };
  EXPECT_EQ(bound_of({.start = "%c1", .bound = "%n"}), INT32_MAX - 1);
  EXPECT_EQ(bound_of({.compare = "OpULessThan", .bound = "%n"}), UINT32_MAX);
  EXPECT_EQ(bound_of({.bound = "%n", .step = "%n"}), INT64_MAX);
}

TEST(ScalarEvolution, ComparesUnknownTripCounts) {
  Sample sample(CountedLoop{.bound = "%n"}.text() +
                CountedLoop{.counter = "j", .bound = "%n"}.text() +
                CountedLoop{.counter = "k", .start = "%c1", .bound = "%n"}.function());
  EXPECT_TRUE(have_equal_trips(sample.loop("i_header"), sample.loop("j_header")));
  EXPECT_FALSE(have_equal_trips(sample.loop("j_header"), sample.loop("k_header")));
}

}  // namespace
}  // namespace spur::ir
