// What clients of Context and SpirvTools rely on.
#include "binary/view.hpp"
#include "compat_fixture.hpp"

namespace {

using namespace spvtools;
using CppInterface = CompatTest;

TEST_F(CppInterface, SuccessfulValidationSetsTheDiagnosticToNull) {
  const Words words = assemble(R"(OpCapability Shader
      OpCapability Linkage
      OpMemoryModel Logical GLSL450)");
  const Context context(SPV_ENV_UNIVERSAL_1_3);
  spv_const_binary_t binary = {words.data(), words.size()};
  spv_diagnostic_t stale = {};
  spv_diagnostic results[] = {&stale, &stale, &stale};
  EXPECT_EQ(spvValidate(context.CContext(), &binary, &results[0]), SPV_SUCCESS);
  EXPECT_EQ(spvValidateWithOptions(context.CContext(), ValidatorOptions(), &binary, &results[1]),
            SPV_SUCCESS);
  EXPECT_EQ(spvValidateBinary(context.CContext(), words.data(), words.size(), &results[2]),
            SPV_SUCCESS);
  for (const spv_diagnostic result : results) EXPECT_EQ(result, nullptr);
}

TEST_F(CppInterface, AMessageSpellsOutControlCharacters) {
  EXPECT_FALSE(tools.Validate(assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %1 ")"
                                       "\x1b[2J"
                                       R"("
      %1 = OpTypeVoid)")));
  EXPECT_TRUE(contains(messages.back().text, R"(\x1b[2J)")) << messages.back().text;
}

TEST_F(CppInterface, FailedAssemblyGivesAZeroBasedPlaceAndKeepsTheOutput) {
  Words words = {7};
  EXPECT_FALSE(tools.Assemble("OpNop\n  OpWrong", &words));
  EXPECT_EQ(words, Words{7});
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_EQ(messages[0].level, SPV_MSG_ERROR);
  EXPECT_EQ(messages[0].position.line, 1U);
  EXPECT_EQ(messages[0].position.column, 2U);
}

TEST_F(CppInterface, ADiagnosticTakesThePlaceOfTheConsumer) {
  Context context(SPV_ENV_UNIVERSAL_1_3);
  context.SetMessageConsumer(recorder());
  const Context moved = std::move(context);
  spv_binary binary = nullptr;
  spv_diagnostic diagnostic = nullptr;
  EXPECT_EQ(spvTextToBinary(moved.CContext(), "x", 1, &binary, &diagnostic),
            SPV_ERROR_INVALID_TEXT);
  EXPECT_NE(diagnostic, nullptr);
  EXPECT_TRUE(messages.empty());
  spvDiagnosticDestroy(diagnostic);
  EXPECT_EQ(spvTextToBinary(moved.CContext(), "x", 1, &binary, nullptr), SPV_ERROR_INVALID_TEXT);
  EXPECT_EQ(messages.size(), 1U);
}

TEST_F(CppInterface, DisassemblyHasFriendlyNamesAndNoHeader) {
  EXPECT_EQ(text_of(assemble("%1 = OpTypeFloat 32\n%2 = OpTypeVector %1 4")),
            "%float = OpTypeFloat 32\n%v4float = OpTypeVector %float 4\n");
}

TEST_F(CppInterface, AValidationMessageHasItsVuidASummaryAndAPlace) {
  const Words words = assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main"
    OpExecutionMode %main OriginLowerLeft
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)");
  EXPECT_FALSE(tools.Validate(words));
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_TRUE(messages[0].text.starts_with("[VUID-StandaloneSpirv-OriginLowerLeft-04653] "));
  EXPECT_TRUE(contains(messages[0].text.substr(messages[0].text.find('\n')), "OpExecutionMode"));
  EXPECT_EQ(messages[0].position.index, 4U);

  // A broken rule is an error, never SPV_WARNING.
  const Context context(SPV_ENV_VULKAN_1_1);
  EXPECT_LT(spvValidateBinary(context.CContext(), words.data(), words.size(), nullptr), 0);
}

TEST_F(CppInterface, AnUnknownEnvironmentFailsEveryCall) {
  const SpirvTools invalid(SPV_ENV_WEBGPU_0);
  Words words;
  EXPECT_FALSE(invalid.IsValid());
  EXPECT_FALSE(invalid.Assemble("OpNop", &words));
}

TEST_F(CppInterface, ParsesTheOperandsOfEitherByteOrder) {
  Words words = assemble("%1 = OpTypeInt 64 1\n%2 = OpConstant %1 -5");
  for (uint32_t& word : words) word = spur::binary::byte_swap(word);
  spv_parsed_operand_t last{};
  uint32_t low_word = 0;
  EXPECT_TRUE(tools.Parse(
      words,
      [](spv_endianness_t endian, const spv_parsed_header_t& header) {
        EXPECT_EQ(endian, SPV_ENDIANNESS_BIG);
        EXPECT_EQ(header.bound, 3U);
        return SPV_SUCCESS;
      },
      [&](const spv_parsed_instruction_t& inst) {
        last = inst.operands[inst.num_operands - 1];
        low_word = inst.words[last.offset];
        return SPV_SUCCESS;
      }));
  EXPECT_EQ(last.type, SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER);
  EXPECT_EQ(last.num_words, 2);
  EXPECT_EQ(last.number_kind, SPV_NUMBER_SIGNED_INT);
  EXPECT_EQ(last.number_bit_width, 64U);
  EXPECT_EQ(low_word, -5U);
}

TEST_F(CppInterface, ParsingReachesAFaultUnlessACallbackStopsIt) {
  Words words = assemble("%1 = OpTypeVoid\n%2 = OpTypeBool\n%3 = OpTypeInt 32 0");
  words.pop_back();
  for (const spv_result_t answer : {SPV_REQUESTED_TERMINATION, SPV_SUCCESS}) {
    int count = 0;
    EXPECT_FALSE(tools.Parse(words, {}, [&](const spv_parsed_instruction_t&) {
      ++count;
      return answer;
    }));
    EXPECT_EQ(count, answer == SPV_SUCCESS ? 2 : 1);
    EXPECT_EQ(messages.size(), answer == SPV_SUCCESS ? 1U : 0U);
  }
}

}  // namespace
