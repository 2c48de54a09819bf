#include <rapidcheck.h>

#include "helpers.hpp"

namespace spur::test {
namespace {

constexpr std::string_view kSample = R"(
  %set = OpExtInstImport "GLSL.std.450"
  OpName %main "main"
  OpDecorate %x BuiltIn Position
  %long = OpTypeInt 64 1
  %half = OpTypeFloat 16
  %pointer = OpTypePointer Function %long
  %c = OpConstant %long -5
  %h = OpConstant %half 0x1.8p+1
  %s = OpSpecConstantOp %long IAdd %c %c
  %main = OpFunction %long Inline|Pure %type
  %entry = OpLabel
  %x = OpExtInst %long %set SAbs %c
  OpLoopMerge %done %entry None
  OpSwitch %x %done 1 %entry
  %done = OpLabel
  OpStore %p %x Aligned 4
  OpUnknown(253, 1)
  OpFunctionEnd
)";

template <typename T>
T any() {
  return *rc::gen::resize(100, rc::gen::arbitrary<T>());
}

size_t below(size_t limit) { return any<uint32_t>() % limit; }

bool survives(const Words& words) {
  const Result<std::string> text = disassemble(words, {.friendly_names = false});
  return text && assembled(*text, {.preserve_numeric_ids = true}) == words;
}

Words constant(const std::string& type, const Words& value) {
  std::string text = "%1 = OpType" + type + " %2 = OpConstant %1";
  for (const uint32_t word : value) text += " !" + std::to_string(word);
  return assembled(text);
}

TEST(RoundTrip, EveryByteSizedFloat) {
  for (uint32_t bits = 0; bits < 256; ++bits) {
    EXPECT_TRUE(survives(constant("Float 8 Float8E4M3EXT", {bits}))) << bits;
    EXPECT_TRUE(survives(constant("Float 8 Float8E5M2EXT", {bits}))) << bits;
  }
}

TEST(RoundTrip, AnyNumber) {
  EXPECT_TRUE(rc::check([] {
    // Shifting reaches the subnormals, and inverting the NaNs.
    const uint32_t high = (any<uint32_t>() >> below(32)) ^ (any<bool>() ? ~0U : 0);
    for (const char* type : {"Float 16", "Float 16 BFloat16KHR"})
      RC_ASSERT(survives(constant(type, {high & 0xFFFF})));
    for (const char* type : {"Float 32", "Int 32 0", "Int 32 1"})
      RC_ASSERT(survives(constant(type, {high})));
    for (const char* type : {"Float 64", "Int 64 0", "Int 64 1"})
      RC_ASSERT(survives(constant(type, {any<uint32_t>(), high})));
  }));
}

TEST(RoundTrip, AnyString) {
  EXPECT_TRUE(rc::check([] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a \"\\;\n\r%\xC3\x01")));
    Words words = assembled("");
    const auto size = static_cast<uint32_t>(text.size() / 4 + 1);
    words.push_back((size + 1) << 16 | 4);
    words.resize(6 + size);
    text.copy(reinterpret_cast<char*>(&words[6]), text.size());
    RC_ASSERT(survives(words));
  }));
}

TEST(RoundTrip, FriendlyNamesNeverCollide) {
  EXPECT_TRUE(rc::check([] {
    std::string names;
    std::string types;
    for (int id = 1; id < 12; ++id) {
      const auto name =
          *rc::gen::element("", "_", "2", "2_0", "10", "bool", "bool_0", "a b", "a_b");
      if (any<bool>()) names += "OpName %" + std::to_string(id) + " \"" + name + "\" ";
      types += "%" + std::to_string(id) + (any<bool>() ? " = OpTypeBool " : " = OpTypeSampler ");
    }
    const Words words = assembled(names + types);
    RC_ASSERT(assembled(plain_text(words)) == words);
  }));
}

TEST(RoundTrip, DamagedWordsGiveTextOrADiagnostic) {
  const Words sample = assembled(kSample);
  ASSERT_TRUE(survives(sample));
  EXPECT_TRUE(rc::check([&] {
    for (int round = 0; round < 30; ++round) {
      Words words = sample;
      words[below(words.size())] ^= 1U << below(32);
      words[below(words.size())] = below(16);
      const Result<std::string> text = disassemble(words, {.comments = true,
                                                           .offsets = true,
                                                           .nested_indent = true,
                                                           .reorder_blocks = true,
                                                           .allow_unknown = true});
      if (!text) RC_ASSERT(text.error().kind == ErrorKind::InvalidBinary);
    }
  }));
}

TEST(RoundTrip, DamagedTextGivesWordsOrAPlacedDiagnostic) {
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < 30; ++round) {
      std::string text(kSample);
      for (int edit = 0; edit < 2; ++edit)
        text[below(text.size())] = *rc::gen::elementOf(std::string(" \"\\;\n%!=|(,0\xFF\0", 14));
      if (any<bool>()) text.resize(below(text.size()));
      const Result<Words> words = assemble(text, {.preserve_numeric_ids = any<bool>()});
      if (words) continue;
      RC_ASSERT(words.error().kind == ErrorKind::InvalidText);
      RC_ASSERT(words.error().position.index <= text.size());
    }
  }));
}

}  // namespace
}  // namespace spur::test
