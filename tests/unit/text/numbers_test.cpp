#include "helpers.hpp"

namespace spur::test {
namespace {

// The literal as it comes back from the disassembler.
std::string respelt(const std::string& type, const std::string& literal) {
  const Result<Words> words = assemble("%t = OpType" + type + " %c = OpConstant %t " + literal);
  if (!words) return "refused";
  const std::string text = *disassemble(*words, {.friendly_names = false});
  const size_t first = text.rfind("%1 ") + 3;
  return text.substr(first, text.size() - 1 - first);
}

TEST(Numbers, IntegersMustFitTheirType) {
  EXPECT_EQ(respelt("Int 16 1", "-32768"), "-32768");
  EXPECT_EQ(respelt("Int 16 1", "0xffff"), "-1");
  EXPECT_EQ(respelt("Int 32 0", "010"), "8");
  EXPECT_EQ(respelt("Int 64 0", "18446744073709551615"), "18446744073709551615");
  for (const char* bad : {"32768", "-32769", "0x10000", "09", "1.0", "0x", "-", "--1"})
    EXPECT_EQ(respelt("Int 16 1", bad), "refused") << bad;
  EXPECT_EQ(respelt("Int 32 0", "-1"), "refused");
  EXPECT_EQ(respelt("Int 64 0", "18446744073709551616"), "refused");
}

TEST(Numbers, FloatsAreDecimalOnlyWhenNormal) {
  EXPECT_EQ(respelt("Float 32", "0.1"), "0.100000001");
  EXPECT_EQ(respelt("Float 64", "0.1"), "0.10000000000000001");
  EXPECT_EQ(respelt("Float 32", "1e-42"), "0x1.65p-140");
  EXPECT_EQ(respelt("Float 32", "-1e-50"), "-0");
  EXPECT_EQ(respelt("Float 32", "0x1p+200"), "0x1p+128");
  for (const char* bad : {"1e39", "inf", "nan", "1e", "0x10", "+-1"})
    EXPECT_EQ(respelt("Float 32", bad), "refused") << bad;
}

TEST(Numbers, NarrowFloatsRoundTowardZero) {
  EXPECT_EQ(respelt("Float 16", "65520"), "0x1.ffcp+15");
  EXPECT_EQ(respelt("Float 16", "1e-7"), "0x1p-24");
  EXPECT_EQ(respelt("Float 16", "1e5"), "refused");
  EXPECT_EQ(respelt("Float 16 BFloat16KHR", "1.3"), "0x1.4cp+0");
  EXPECT_EQ(respelt("Float 8 Float8E5M2EXT", "447"), "0x1.8p+8");
  EXPECT_EQ(respelt("Float 8 Float8E4M3EXT", "448"), "0x1.cp+8");
  EXPECT_EQ(respelt("Float 8 Float8E4M3EXT", "449"), "refused");
}

TEST(Numbers, ATypeWithoutNotationKeepsItsWords) {
  EXPECT_EQ(respelt("Int 96 0", "!1 !2 !3"), "!0x00000001 !0x00000002 !0x00000003");
  EXPECT_EQ(respelt("Int 96 0", "1"), "refused");
}

}  // namespace
}  // namespace spur::test
