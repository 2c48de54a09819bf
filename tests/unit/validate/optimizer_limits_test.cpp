#include <gtest/gtest.h>

#include "spur/optimize.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

TEST(OptimizerLimits, TheValidatorsIdBoundRisesWithTheOptimizersUnlessItWasLowered) {
  std::vector<uint32_t> module =
      *assemble("OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450");
  constexpr size_t kBound = 3;
  module[kBound] = 5'000'000;
  OptimizeOptions options;
  EXPECT_FALSE(optimize(module, {}, options));
  options.max_id_bound = 6'000'000;
  EXPECT_TRUE(optimize(module, {}, options));
  options.validation.limits.id_bound = 100;
  EXPECT_FALSE(optimize(module, {}, options));
}

}  // namespace
}  // namespace spur
