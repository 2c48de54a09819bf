#include <gtest/gtest.h>

#include <future>

#include "platform/files.hpp"
#include "spur/optimize.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

TEST(Threads, ShareAPipelineAndOptionsAndGetTheSameResults) {
  const std::string text = platform::read_file(SPUR_SAMPLE_MODULE);
  Pipeline pipeline;
  for (const char* flag : {"--legalize-hlsl", "--loop-unswitch", "-O", "-Os"})
    ASSERT_FALSE(pipeline.add(flag));
  const OptimizeOptions options = {.env = TargetEnv::Vulkan1_1, .validate_output = true};
  const auto round_trip = [&] {
    return *disassemble(*optimize(*assemble(text), pipeline, options));
  };

  std::vector<std::future<std::string>> results(8);
  for (std::future<std::string>& result : results)
    result = std::async(std::launch::async, round_trip);
  const std::string expected = round_trip();
  EXPECT_LT(expected.size(), disassemble(*assemble(text))->size());
  for (std::future<std::string>& result : results) EXPECT_EQ(result.get(), expected);
}

}  // namespace
}  // namespace spur
