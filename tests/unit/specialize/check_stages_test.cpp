// check_stages() must see through a new arrangement, and must see a wrong one.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "specialize/steps.hpp"
#include "spur/stages.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

// It copies %a to %c and %b to %d.
StageModule stage(std::string_view model, std::string_view modes, std::string_view decorations) {
  return {std::string(model),
          specializing::value_of(assemble(fmt::format(R"(
OpCapability TransformFeedback
OpMemoryModel Logical GLSL450
OpEntryPoint {} %main "main" %a %b %c %d
OpExecutionMode %main {}
{}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%in = OpTypePointer Input %float
%out = OpTypePointer Output %float
%a = OpVariable %in Input
%b = OpVariable %in Input
%c = OpVariable %out Output
%d = OpVariable %out Output
%main = OpFunction %void None %signature
%entry = OpLabel
%x = OpLoad %float %a
%y = OpLoad %float %b
OpStore %c %x
OpStore %d %y
OpReturn
OpFunctionEnd)",
                                                      model, modes, decorations)))};
}

std::string locations(int a, int b, int c, int d) {
  return fmt::format(
      "OpDecorate %a Location {} OpDecorate %b Location {} OpDecorate %c Location {} "
      "OpDecorate %d Location {}\n",
      a, b, c, d);
}

std::vector<StageModule> stages(const std::string& vertex, const std::string& fragment) {
  return {stage("Fragment", "OriginUpperLeft", fragment), stage("Vertex", "Xfb", vertex)};
}

CheckReport::Verdict judge(const std::vector<StageModule>& before,
                           const std::vector<StageModule>& after) {
  return specializing::value_of(check_stages(before, after, {.max_steps = 100'000})).verdict;
}

TEST(CheckStages, JudgesWhatArrivesAndNotWhereItTravels) {
  using enum CheckReport::Verdict;
  const std::string plain = locations(0, 1, 0, 1);
  const std::vector<StageModule> before = stages(plain, plain);
  EXPECT_EQ(judge(before, stages(locations(0, 1, 5, 3), locations(5, 3, 0, 1))), Same);
  EXPECT_EQ(judge(before, stages(locations(0, 1, 5, 3), locations(3, 5, 0, 1))), Differs);
  EXPECT_EQ(judge(before, stages(locations(0, 1, 0, 2), plain)), Differs);
  for (const char* decoration : {"Flat", "NoPerspective", "Centroid"})
    EXPECT_EQ(judge(before, stages(plain, plain + "OpDecorate %b " + decoration)), Differs)
        << decoration;
}

TEST(CheckStages, SeesWhatTransformFeedbackCaptures) {
  const std::string captured =
      "OpDecorate %c XfbBuffer 0 OpDecorate %c XfbStride 4 OpDecorate %c Offset 0";
  EXPECT_EQ(judge(stages(locations(0, 1, 0, 1) + captured, locations(0, 1, 0, 1)),
                  stages(locations(1, 0, 0, 1) + captured, locations(1, 0, 0, 1))),
            CheckReport::Verdict::Differs);
}

}  // namespace
}  // namespace spur
