#include "analysis/register_pressure.hpp"

#include <gtest/gtest.h>

#include "sample.hpp"

namespace spur::ir {
namespace {

RegisterPressure pressure_of(const std::string& body) {
  Sample sample(CountedLoop{.body = body}.function());
  return register_pressure(sample.loop("i_header")).value();
}

TEST(RegisterPressure, AnEmptyLoopNeedsItsCounterAndItsCondition) {
  EXPECT_EQ(pressure_of("").peak, 2U);
  EXPECT_EQ(pressure_of("").carried, 1U);
}

TEST(RegisterPressure, AnInvariantLivesAllTheWayRound) {
  const RegisterPressure pressure = pressure_of("%x = OpIAdd %int %i %n");
  EXPECT_EQ(pressure.peak, 3U);
  EXPECT_EQ(pressure.carried, 2U);
}

TEST(RegisterPressure, CountsOnlyValuesThatOverlap) {
  const auto peak_with = [](std::string_view input) {
    return pressure_of(fmt::format(R"(
      %x = OpIAdd %int %i %c1
      %y = OpIAdd %int %x %c2
      %z = OpIAdd %int %y %c3
      %w = OpIAdd %int %z {})",
                                   input))
        .peak;
  };
  EXPECT_EQ(peak_with("%c1"), 2U);
  EXPECT_EQ(peak_with("%x"), 3U);
}

}  // namespace
}  // namespace spur::ir
