#include "spur/link.hpp"

#include <gtest/gtest.h>

#include <random>

#include "spur/text.hpp"

namespace {

using namespace spur;
using Words = std::vector<uint32_t>;

constexpr char kPreamble[] = R"(OpCapability Linkage
  OpMemoryModel Physical32 OpenCL
)";

Words assembled(const std::string& text) { return *assemble(kPreamble + text); }

// Imports one name and exports the other, with a little of everything that the linker looks at.
Words module_of(const std::string& import, const std::string& exported) {
  return assembled(R"(OpEntryPoint Kernel %own "main" %variable
    OpExecutionMode %own LocalSize 1 1 1
    OpDecorate %other LinkageAttributes ")" +
                   import + R"(" Import
    OpDecorate %own LinkageAttributes ")" +
                   exported + R"(" Export
    OpDecorate %size BuiltIn WorkgroupSize
    OpDecorate %group Restrict
    %group = OpDecorationGroup
    OpGroupDecorate %group %a %b
    OpTypeForwardPointer %pointer CrossWorkgroup
    %int = OpTypeInt 32 0
    %node = OpTypeStruct %int %pointer
    %pointer = OpTypePointer CrossWorkgroup %node
    %fn = OpTypeFunction %node %pointer
    %one = OpConstant %int 1
    %size = OpConstantComposite %node %one %one %one
    %variable = OpVariable %pointer CrossWorkgroup %size
    %other = OpFunction %node None %fn
    %a = OpFunctionParameter %pointer
    OpFunctionEnd
    %own = OpFunction %node None %fn
    %b = OpFunctionParameter %pointer
    %entry = OpLabel
    %call = OpFunctionCall %node %other %variable
    %copy = OpCopyLogical %node %call
    OpReturnValue %copy
    OpFunctionEnd)");
}

TEST(Link, DamagedInputGivesAnErrorOrAModuleThatDecodes) {
  const Words intact[] = {module_of("f", "g"), module_of("g", "f"), module_of("g", "f")};
  std::mt19937 random(1);
  int linked = 0;
  for (int round = 0; round < 5000; ++round) {
    Words modules[] = {intact[0], intact[1], intact[2]};
    for (int i = 0; i <= round % 3; ++i) {
      Words& words = modules[random() % 3];
      words[random() % words.size()] = random() % 20;
    }
    const LinkInput inputs[] = {{modules[0]}, {modules[1]}, {modules[2]}};
    const auto result = link(inputs, {.create_library = true,
                                      .allow_partial_linkage = true,
                                      .allow_pointer_mismatch = true,
                                      .variants = {.require_capabilities = true}});
    if (result) {
      ++linked;
      EXPECT_TRUE(disassemble(*result)) << "round " << round;
    } else {
      EXPECT_NE(result.error().kind, ErrorKind::Internal) << result.error().message;
    }
  }
  EXPECT_GT(linked, 100);
}

TEST(Link, RefusesInitializersThatNameEachOther) {
  const auto pointing = [](const std::string& own, const std::string& other) {
    return assembled("OpDecorate %own LinkageAttributes \"" + own +
                     "\" Export\n"
                     "OpDecorate %other LinkageAttributes \"" +
                     other + R"(" Import
      %pointer = OpTypeUntypedPointerKHR CrossWorkgroup
      %other = OpVariable %pointer CrossWorkgroup
      %own = OpVariable %pointer CrossWorkgroup %other)");
  };
  const Words first = pointing("a", "b");
  const Words second = pointing("b", "a");
  const auto result = link({{{first}, {second}}});
  ASSERT_FALSE(result);
  EXPECT_NE(result.error().message.find("in a circle"), std::string::npos);
}

TEST(Link, WarnsOfTooManyVariablesWhateverTheDeclaredBounds) {
  std::string text = "%int = OpTypeInt 32 0\n%pointer = OpTypePointer Private %int\n";
  for (int i = 0; i < 32768; ++i)
    text += '%' + std::to_string(i) + " = OpVariable %pointer Private\n";
  Words half = assembled(text);
  half[3] = UINT32_MAX;
  std::string warning;
  const auto result = link({{{half}, {half}}},
                           {.on_warning = [&](std::string_view message) { warning = message; }});
  ASSERT_TRUE(result);
  EXPECT_EQ((*result)[3], 65539U);
  EXPECT_TRUE(warning.starts_with("the number of global variables is 65536"));
}

}  // namespace
