#include "helpers.hpp"

namespace spur::test {
namespace {

using namespace std::string_view_literals;

std::string read(std::string_view contents) {
  const Result<Words> words = read_module(contents);
  return words ? plain_text(*words) : words.error().message;
}

TEST(ReadModule, TakesEveryForm) {
  for (const std::string_view contents : {
           "OpNop"sv,
           "\3\2\x23\7\0\0\1\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\1\0"sv,
           "\7\x23\2\3\0\1\0\0\0\0\0\0\0\0\0\1\0\0\0\0\0\1\0\0"sv,
           "0x07230203, 0x10000, 0x0, 0x1, 0x0, 0x00010000,\n"sv,
           "0X72302030X100000X00X10X00X10000"sv,
           "07230203 00010000 00000000 00000001 00000000 00010000"sv,
           "03 02 23 07 00000100 00000000 01000000 00000000 00000100"sv,
           "x3 x2 x23 x7 x0 x0 x1 x0 x0 x0 x0 x0 x1 x0 x0 x0 x0 x0 x0 x0 x0 x0 x1 x0"sv,
       })
    EXPECT_EQ(read(contents), "OpNop\n") << contents;
}

TEST(ReadModule, NamesWhatElseItWasGiven) {
  EXPECT_EQ(read(""), "the file is empty");
  EXPECT_EQ(read("\3\2"), "the module is truncated: its 2 bytes are not a whole number of words");
  EXPECT_EQ(read("\3\2\x23\7"), "error: the module is truncated: its header has 1 of 5 words");
  EXPECT_EQ(read("\xFF\xFEO\0p\0"sv), "this is UTF-16 text; save it as UTF-8");
  EXPECT_EQ(read("\0O\0p\0N\0o\0p"sv), "this is UTF-16 text; save it as UTF-8");
  EXPECT_EQ(read("\n#version 450\n"),
            "this looks like GLSL or HLSL source; compile it to SPIR-V first");
  EXPECT_EQ(read("DXBC\0\0\0\0"sv), "not SPIR-V: the file does not begin with the magic number");
  EXPECT_EQ(read("0x07230203 10000"), "expected a hexadecimal word with a 0x prefix");
}

}  // namespace
}  // namespace spur::test
