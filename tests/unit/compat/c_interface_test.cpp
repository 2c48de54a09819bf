#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "spirv-tools/libspirv.h"

namespace {

constexpr char kModule[] = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main"
OpExecutionMode %1 LocalSize 1 1 1
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeBool
%1 = OpFunction %2 None %3
%5 = OpLabel
OpReturn
OpFunctionEnd
)";

class CInterface : public testing::Test {
 protected:
  void SetUp() override {
    messages.clear();
    spvOptimizerSetMessageConsumer(
        optimizer, [](spv_message_level_t, const char*, const spv_position_t*, const char* text) {
          messages.emplace_back(text);
        });
    ASSERT_EQ(spvTextToBinary(context, kModule, sizeof kModule, &input, nullptr), SPV_SUCCESS);
  }
  void TearDown() override {
    spvDiagnosticDestroy(diagnostic);
    spvBinaryDestroy(input);
    spvBinaryDestroy(output);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    spvContextDestroy(context);
  }

  std::string text_of(spv_binary binary) const {
    spv_text text = nullptr;
    spvBinaryToText(context, binary->code, binary->wordCount, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER,
                    &text, nullptr);
    std::string copy = text ? text->str : "";
    spvTextDestroy(text);
    return copy;
  }
  spv_result_t run() {
    return spvOptimizerRun(optimizer, input->code, input->wordCount, &output, options);
  }

  static inline std::vector<std::string> messages;
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
  spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
  spv_optimizer_options options = spvOptimizerOptionsCreate();
  spv_binary input = nullptr;
  spv_binary output = nullptr;
  spv_diagnostic diagnostic = nullptr;
};

TEST_F(CInterface, AssemblesForItsContextAndDisassembles) {
  EXPECT_EQ(input->code[1], 0x10300U);
  EXPECT_EQ(text_of(input), kModule);
}

TEST_F(CInterface, PlacesAnAssemblyErrorFromZero) {
  EXPECT_EQ(spvTextToBinary(context, "\n  OpNope", 9, &output, &diagnostic),
            SPV_ERROR_INVALID_TEXT);
  ASSERT_NE(diagnostic, nullptr);
  EXPECT_TRUE(diagnostic->isTextSource);
  EXPECT_EQ(diagnostic->position.line, 1U);
  EXPECT_EQ(diagnostic->position.column, 2U);
  EXPECT_EQ(output, nullptr);
}

TEST_F(CInterface, OptimizesWithoutAWord) {
  spvOptimizerRegisterPerformancePasses(optimizer);
  ASSERT_EQ(run(), SPV_SUCCESS);
  EXPECT_EQ(text_of(output).find("OpTypeBool"), std::string::npos);
  EXPECT_TRUE(messages.empty());
}

TEST_F(CInterface, ReportsOnlyTheFirstBadFlag) {
  const char* flags[] = {"-O", "--nope", "--nor-this"};
  EXPECT_FALSE(spvOptimizerRegisterPassesFromFlags(optimizer, flags, 3));
  EXPECT_EQ(messages, std::vector<std::string>{"unknown flag '--nope'"});
}

TEST_F(CInterface, AFailedRunGivesOneMessageAndNoOutput) {
  input->code[5] = 0;
  EXPECT_EQ(run(), SPV_ERROR_INVALID_BINARY);
  EXPECT_EQ(messages.size(), 1U);
  EXPECT_EQ(output, nullptr);
}

TEST(Environments, AreParsedAndDescribed) {
  spv_target_env env = SPV_ENV_MAX;
  ASSERT_TRUE(spvParseTargetEnv("opencl2.2embedded", &env));
  EXPECT_EQ(env, SPV_ENV_OPENCL_EMBEDDED_2_2);
  EXPECT_STREQ(spvTargetEnvDescription(env),
               "SPIR-V 1.2 (under OpenCL 2.2 Embedded Profile semantics)");
  ASSERT_TRUE(spvParseVulkanEnv(1 << 22, 0x10400, &env));
  EXPECT_EQ(env, SPV_ENV_VULKAN_1_1_SPIRV_1_4);
  EXPECT_FALSE(spvParseTargetEnv("vulkan9", &env));
  EXPECT_EQ(spvContextCreate(SPV_ENV_WEBGPU_0), nullptr);
}

TEST(Opcodes, AreNamedWithoutTheirPrefix) {
  EXPECT_STREQ(spvOpcodeString(1), "Undef");
  EXPECT_STREQ(spvOpcodeString(4000), "unknown");
}

}  // namespace
