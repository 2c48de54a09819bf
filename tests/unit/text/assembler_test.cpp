#include "helpers.hpp"

namespace spur::test {
namespace {

// As in "2:7: message", counting from 1.
std::string error_of(std::string_view text) {
  const Result<Words> words = assemble(text);
  if (words) return "accepted";
  const Position at = words.error().position;
  return std::to_string(at.line + 1) + ":" + std::to_string(at.column + 1) + ": " +
         words.error().message;
}

TEST(Assembler, NumbersIdsInOrderOfTheirWords) {
  EXPECT_EQ(assembled("%7 = OpUndef %t"),
            (Words{0x07230203, 0x10600, 0x70000, 3, 0, 0x30001, 1, 2}));
}

TEST(Assembler, PreservedNumbersLeaveTheGapsToNames) {
  const Words words =
      assembled("%a = OpTypeStruct %b %2 %4000000000 %c %0x10", {.preserve_numeric_ids = true});
  EXPECT_EQ(words, (Words{0x07230203, 0x10600, 0x70000, 4000000001, 0, 0x7001E, 1, 3, 2, 4000000000,
                          4, 16}));
}

TEST(Assembler, TellsLongNamesApart) {
  EXPECT_EQ(
      instructions(
          "%abcdefghijklmno = OpTypeStruct %abcdefghijklmnop %abcdefghijklmnoq %abcdefghijklmnop"),
      (Words{0x5001E, 1, 2, 3, 2}));
}

TEST(Assembler, TakesTheVersionFromTheEnvironmentOrElseTheHeader) {
  EXPECT_EQ(assembled("; SPIR-V\n; Version: 1.3\nOpNop")[1], 0x10300U);
  EXPECT_EQ(assembled("; Version: 1.3\nOpNop", {.env = TargetEnv::Vulkan1_2})[1], 0x10500U);
  EXPECT_EQ(assembled("OpNop\n; Version: 1.3")[1], 0x10600U);
}

TEST(Assembler, ReadsWindowsText) {
  EXPECT_EQ(assembled("\xEF\xBB\xBF; Version: 1.2\r\n%a\t=\tOpTypeVoid\r\nOpNop;x\r\n"),
            assembled("; Version: 1.2\n%a = OpTypeVoid OpNop"));
}

TEST(Assembler, PutsMaskParametersInOrderOfBit) {
  EXPECT_EQ(instructions("OpStore %p %v MakePointerAvailable|Aligned 16 %s"),
            (Words{0x6003E, 1, 2, 0xA, 16, 3}));
}

TEST(Assembler, ImmediatesTurnTheGrammarOff) {
  EXPECT_EQ(instructions("%a = OpArrayLength !9 %c 1.0 -1 \"x\" OpNop"),
            (Words{0x70044, 9, 1, 2, 0x3F800000, 0xFFFFFFFF, 'x', 0x10000}));
  EXPECT_EQ(instructions("!5 !6 %a OpNop"), (Words{5, 6, 1, 0x10000}));
  EXPECT_EQ(instructions("OpUnknown(4000,3) %a 7 OpUnknown ( 9 , 1 )"),
            (Words{0x30FA0, 1, 7, 0x10009}));
}

TEST(Assembler, GivesTheLineOfEachInstruction) {
  std::vector<uint32_t> lines;
  assembled("; title\nOpNop OpNop\n%s = OpString \"a\nb\"\n\nOpNop", {.instruction_lines = &lines});
  EXPECT_EQ(lines, (Words{1, 1, 2, 5}));
}

TEST(Assembler, PlacesAndExplainsErrors) {
  EXPECT_EQ(error_of("OpNop\n  OpNope"), "2:3: unknown opcode 'OpNope'");
  EXPECT_EQ(error_of("OpCapability Shadr"), "1:14: unknown Capability 'Shadr'");
  EXPECT_EQ(error_of("OpStore %a\n%b = OpLabel"), "1:1: OpStore lacks an operand: an id");
  EXPECT_EQ(error_of("OpStore %a b"), "1:12: expected an id, found 'b'");
  EXPECT_EQ(error_of("OpNop 1"), "1:7: expected an instruction, found '1'");
  EXPECT_EQ(error_of("%a = OpNop"), "1:1: OpNop has no result");
  EXPECT_EQ(error_of("%a ="), "1:5: expected an instruction, found the end of the text");
  EXPECT_EQ(error_of("OpLabel"), "1:1: OpLabel needs a result, as in '%name = OpLabel'");
  EXPECT_EQ(error_of("%a.b = OpLabel"),
            "1:1: '%a.b' is not an id: only letters, digits and _ may follow %");
  EXPECT_EQ(error_of("OpName %a \"b\\\""), "1:11: this string has no closing quote");
  EXPECT_EQ(error_of("OpName %a \"b\"\"c\""), "1:11: expected a string, found '\"b\"\"c\"'");
  EXPECT_EQ(error_of("%c = OpConstant %t 1"),
            "1:6: %t is not a scalar numeric type defined earlier");
  EXPECT_EQ(error_of("OpSwitch %x %d 1 %e"),
            "1:1: the selector %x is not an integer defined earlier");
  EXPECT_EQ(error_of("%s = OpExtInstImport \"X\""), "1:6: unknown extended instruction set 'X'");
  EXPECT_EQ(error_of("OpSourceExtension \"" + std::string(262140, 'x') + "\""),
            "1:1: OpSourceExtension has 65537 words, and the most that fit is 65535");
}

}  // namespace
}  // namespace spur::test
