#include "binary/view.hpp"

#include <gtest/gtest.h>

#include "spur/text.hpp"
#include "support/failure.hpp"

namespace spur::binary {
namespace {

// As in "6: message", with the index of the word.
std::string error_of(std::string_view text) {
  const std::vector<uint32_t> words = *assemble(text, {.preserve_numeric_ids = true});
  const Result<bool> result = catch_failures([&] { return View(words).was_byte_swapped(); });
  return result ? "accepted"
                : fmt::format("{}: {}", result.error().position.index, result.error().message);
}

TEST(View, RefusesWhatBreaksTheGrammar) {
  EXPECT_EQ(error_of("!0"), "5: an instruction has a word count of 0");
  EXPECT_EQ(error_of("OpUnknown(4000, 1)"), "5: unknown opcode 4000");
  // This one shares OpLabel's row of forms.
  EXPECT_EQ(error_of("OpUnknown(760, 2) 1"), "5: unknown opcode 760");
  EXPECT_EQ(error_of("OpMemoryModel Logical !9"), "7: OpMemoryModel has an unknown MemoryModel: 9");
  EXPECT_EQ(error_of("OpDecorate %1 BuiltIn !2"), "8: OpDecorate has an unknown BuiltIn: 2");
  EXPECT_EQ(error_of("!0x30011 1"),
            "5: the module is truncated: OpCapability needs 3 words, but 2 remain");
  EXPECT_EQ(error_of("OpCapability !77777"), "6: OpCapability has an unknown Capability: 77777");
  EXPECT_EQ(error_of("OpCapability !1 2"), "7: OpCapability is too long: it has 3 words, not 2");
  EXPECT_EQ(error_of("OpBranch !0"), "6: OpBranch uses 0 as an id");
  EXPECT_EQ(error_of("OpUnknown(248, 2) 0 OpNop"), "6: OpLabel uses 0 as an id");
  EXPECT_EQ(error_of("%2 = OpPhi %1 %3 !4 5"), "11: OpPhi is too short: an id is missing");
  EXPECT_EQ(error_of("OpName %1 !0x41 0x42"), "8: OpName is too long: it has 4 words, not 3");
  EXPECT_EQ(error_of("OpDecorate %1 !30"),
            "8: OpDecorate is too short: a LiteralInteger operand is missing");
  EXPECT_EQ(error_of("%1 = OpTypeInt 64 0 %2 = OpConstant %1 !7"),
            "12: OpConstant is too short for a number of 64 bits");
  EXPECT_EQ(error_of("%1 = OpLabel %1 = OpLabel"), "7: id 1 is defined more than once");
  EXPECT_EQ(error_of("OpExtension !0x41414141"),
            "7: a string in OpExtension has no terminating null");
  EXPECT_EQ(error_of("%4000000000 = OpLabel %4000000000 = OpLabel"),
            "7: id 4000000000 is defined more than once");
}

TEST(View, AccountsForEachEnumerantThatNeedsSomething) {
  const auto needs = [](std::string_view text) {
    const std::vector<uint32_t> words = *assemble(text);
    const View view(words);
    std::string names = view.omits_shader_enumerant() ? "Shader" : "";
    for (const Enumerant& each : view.enumerants()) names += each.entry->name();
    return names;
  };
  EXPECT_EQ(needs("OpDecorate %1 Volatile"), "");
  EXPECT_EQ(needs("OpDecorate %1 Location 3"), "Shader");
  EXPECT_EQ(needs("OpDecorate %1 Patch OpDecorate %2 Patch"), "Patch");
  EXPECT_EQ(needs("OpDecorate %1 BuiltIn Layer"), "Layer");
}

TEST(Grammar, FindsEachEntryByItsValue) {
  for (const grammar::Family* family : {&grammar::core(), &grammar::family(OperandKind::Capability),
                                        &grammar::family(OperandKind::ImageOperands)}) {
    for (const grammar::Entry& entry : family->entries())
      EXPECT_EQ(family->find(entry.value), &entry);
    EXPECT_EQ(family->find(0x10011), nullptr);
  }
}

TEST(Grammar, FindsEachExtensionByItsName) {
  for (uint32_t number = 0; number < kExtensionCount; ++number) {
    const auto extension = static_cast<Extension>(number);
    EXPECT_EQ(grammar::find_extension(grammar::name(extension)), extension);
  }
  EXPECT_EQ(grammar::find_extension("OpNop"), std::nullopt);
  EXPECT_EQ(grammar::find_extension(""), std::nullopt);
}

TEST(View, FindsIdsFarBeyondItsSize) {
  const auto words =
      *assemble("%1 = OpTypeBool %4000000000 = OpUndef %1", {.preserve_numeric_ids = true});
  const View view(words);
  EXPECT_EQ(view.definition(4000000000)->type_id(), 1U);
  EXPECT_EQ(view.definition(3999999999), nullptr);
}

}  // namespace
}  // namespace spur::binary
