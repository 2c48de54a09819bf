#include "analysis/dependence.hpp"

#include <gtest/gtest.h>

#include "sample.hpp"

namespace spur::ir {
namespace {

constexpr Dependence kNone{Dependence::Kind::None};
constexpr Dependence kUnknown{Dependence::Kind::Unknown};
constexpr Dependence distance(int64_t trips) { return {Dependence::Kind::Distance, trips}; }

// Between a store and a later load, each given as the operands of an access chain.
Dependence between(std::string_view stored, std::string_view loaded, int64_t trips = 10) {
  Sample sample(CountedLoop{.body = fmt::format(R"(
    %plus_2 = OpIAdd %int %i %c2
    %plus_10 = OpIAdd %int %i %c10
    %plus_n = OpIAdd %int %i %n
    %plus_n_1 = OpIAdd %int %plus_n %c1
    %even = OpIMul %int %i %c2
    %odd = OpIAdd %int %even %c1
    %square = OpIMul %int %i %i
    %target = OpAccessChain {}
    %source = OpAccessChain {}
    OpStore %target %n
    %value = OpLoad %int %source)",
                                                stored, loaded)}
                    .function());
  const std::vector<LoopAccess> accesses = reorderable_accesses(sample.loop("i_header")).value();
  return dependence_between(accesses.at(0), accesses.at(1), trips);
}

TEST(Dependence, SeparatesVariablesAndConstantSubscripts) {
  EXPECT_EQ(between("%ptr %a %i", "%ptr %b %i"), kNone);
  EXPECT_EQ(between("%ptr %a %c1", "%ptr %a %c2"), kNone);
  EXPECT_EQ(between("%ptr %a %c1", "%ptr %a %c1"), kUnknown);
}

TEST(Dependence, MeasuresDistances) {
  EXPECT_EQ(between("%ptr %a %i", "%ptr %a %i"), distance(0));
  EXPECT_EQ(between("%ptr %a %plus_2", "%ptr %a %i"), distance(2));
  EXPECT_EQ(between("%ptr %a %plus_n", "%ptr %a %plus_n_1"), distance(-1));
}

TEST(Dependence, UsesDivisibilityAndRanges) {
  EXPECT_EQ(between("%ptr %a %even", "%ptr %a %odd"), kNone);
  EXPECT_EQ(between("%ptr %a %i", "%ptr %a %plus_10"), kNone);
  EXPECT_EQ(between("%ptr %a %i", "%ptr %a %plus_10", 11), distance(-10));
  EXPECT_EQ(between("%ptr %a %i", "%ptr %a %c10"), kNone);
  EXPECT_EQ(between("%ptr %a %i", "%ptr %a %c3"), kUnknown);
}

TEST(Dependence, NeedsAllSubscriptsToMatchAtOnce) {
  EXPECT_EQ(between("%ptr %grid %i %i", "%ptr %grid %i %plus_2"), kNone);
  EXPECT_EQ(between("%ptr %grid %square %plus_2", "%ptr %grid %n %i"), distance(2));
}

TEST(Dependence, GivesUpOnWhatItCannotProve) {
  EXPECT_EQ(between("%ptr %a %square", "%ptr %a %square"), kUnknown);
  EXPECT_EQ(between("%ptr %a %i", "%ptr %a %plus_n"), kUnknown);
  // The subscript comes round again.
  EXPECT_EQ(between("%ptr %a %even", "%ptr %a %even", int64_t{1} << 32), kUnknown);
}

TEST(Dependence, TwoDescriptorsMayShareABuffer) {
  const std::string_view first = "%stored_ptr %buffers %c0 %c0 %i";
  EXPECT_EQ(between(first, "%stored_ptr %buffers %c1 %c0 %i"), kUnknown);
  EXPECT_EQ(between(first, first), distance(0));
}

TEST(Dependence, OtherEffectsForbidReordering) {
  for (const char* body : {"OpControlBarrier %c2 %c2 %c0", "%row = OpLoad %Row %a Volatile"}) {
    Sample sample(CountedLoop{.body = body}.function());
    EXPECT_FALSE(reorderable_accesses(sample.loop("i_header"))) << body;
  }
}

}  // namespace
}  // namespace spur::ir
