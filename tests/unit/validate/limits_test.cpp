// The universal limits, at their defaults and one past them; and inputs that are deep or damaged.
#include <algorithm>
#include <functional>
#include <random>

#include "sketch.hpp"
#include "spur/text.hpp"

namespace spur::test {
namespace {

using enum TargetEnv;
using test::verdict;

// `pattern` once for each number below `count`: # stands for the number, and @ for the next.
std::string repeat(size_t count, const std::string& pattern) {
  std::string text;
  for (size_t number = 0; number < count; ++number) {
    for (const char c : pattern) {
      if (c == '#' || c == '@') {
        text += std::to_string(number + (c == '@' ? 1 : 0));
      } else {
        text += c;
      }
    }
  }
  return text;
}

// Plain assembly for the sections of a module, since a sketch this long would take a while.
struct Bulk {
  std::string decorations;
  std::string globals;
  std::string body;
  std::string functions;
};

std::string verdict(const Bulk& bulk, const ValidateOptions& options = {}) {
  std::string text =
      "OpCapability Shader; OpMemoryModel Logical GLSL450; OpEntryPoint GLCompute %main \"main\";"
      "OpExecutionMode %main LocalSize 1 1 1;" +
      bulk.decorations +
      "%void = OpTypeVoid; %action = OpTypeFunction %void; %uint = OpTypeInt 32 0; %bool = "
      "OpTypeBool;"
      "%u0 = OpConstant %uint 0; %u1 = OpConstant %uint 1; %true = OpConstantTrue %bool;" +
      bulk.globals + ";%main = OpFunction %void None %action; %entry = OpLabel;" + bulk.body +
      ";OpReturn; OpFunctionEnd;" + bulk.functions;
  std::ranges::replace(text, ';', '\n');
  const Result<std::vector<uint32_t>> words = assemble(text, {.env = Vulkan1_2});
  if (!words) return words.error().message;
  const std::vector<ValidationError> errors = validate(*words, Vulkan1_2, options);
  return errors.empty() ? "valid" : errors[0].message;
}

void expect_limit(size_t limit, const std::function<Bulk(size_t)>& bulk) {
  EXPECT_EQ(verdict(bulk(limit)), "valid");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, std::to_string(limit), verdict(bulk(limit + 1)));
}

std::string nested_ifs(size_t depth) {
  std::string text =
      repeat(depth, "OpSelectionMerge %m# None; OpBranchConditional %true %t# %m#; %t# = OpLabel;");
  while (depth-- > 0)
    text += "OpBranch %m" + std::to_string(depth) + "; %m" + std::to_string(depth) + " = OpLabel;";
  return text;
}

std::string nested_arrays(size_t depth) {
  return "%a0 = OpTypeInt 32 1;" + repeat(depth, "%a@ = OpTypeArray %a# %u1;");
}

TEST(Limits, StructMembers) {
  expect_limit(16383, [](size_t count) {
    return Bulk{.globals = "%s = OpTypeStruct" + repeat(count, " %uint")};
  });
}

TEST(Limits, StructDepth) {
  expect_limit(255, [](size_t depth) {
    return Bulk{.globals = "%s0 = OpTypeInt 32 1;" + repeat(depth, "%s@ = OpTypeStruct %s#;")};
  });
}

TEST(Limits, LocalVariables) {
  expect_limit(524287, [](size_t count) {
    return Bulk{.globals = "%p = OpTypePointer Function %uint",
                .body = repeat(count, "%x# = OpVariable %p Function;")};
  });
}

TEST(Limits, GlobalVariables) {
  expect_limit(65535, [](size_t count) {
    return Bulk{.globals = "%p = OpTypePointer Private %uint;" +
                           repeat(count, "%x# = OpVariable %p Private;")};
  });
}

TEST(Limits, SwitchBranches) {
  expect_limit(16383, [](size_t count) {
    return Bulk{.body = "OpSelectionMerge %end None; OpSwitch %u0 %end" + repeat(count, " # %end") +
                        "; %end = OpLabel"};
  });
}

TEST(Limits, FunctionArguments) {
  expect_limit(255, [](size_t count) {
    return Bulk{.globals = "%t = OpTypeFunction %void" + repeat(count, " %uint")};
  });
}

TEST(Limits, ControlFlowNesting) {
  expect_limit(1023, [](size_t depth) { return Bulk{.body = nested_ifs(depth)}; });
}

TEST(Limits, AccessChainIndexes) {
  expect_limit(255, [](size_t count) {
    return Bulk{
        .globals = nested_arrays(count) + "%p = OpTypePointer Function %a" + std::to_string(count) +
                   "; %q = OpTypePointer Function %a0",
        .body = "%v = OpVariable %p Function; %c = OpAccessChain %q %v" + repeat(count, " %u0")};
  });
}

TEST(Limits, IdBound) {
  constexpr size_t kBoundWord = 3;
  std::vector<uint32_t> module = complete("", Vulkan1_2);
  module[kBoundWord] = 0x3FFFFF;
  EXPECT_TRUE(validate(module, Vulkan1_2).empty());
  ++module[kBoundWord];
  EXPECT_EQ(validate(module, Vulkan1_2).size(), 1);
  EXPECT_TRUE(validate(module, Vulkan1_2, {.limits = {.id_bound = 0x400000}}).empty());
}

TEST(Depth, NestedArrays) {
  const Bulk bulk = {.decorations = repeat(100'000, "OpDecorate %a@ ArrayStride 4;") +
                                    "OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0;",
                     .globals = nested_arrays(100'000) +
                                "%s = OpTypeStruct %a100000; %p = OpTypePointer StorageBuffer %s; "
                                "%v = OpVariable %p StorageBuffer"};
  EXPECT_EQ(verdict(bulk), "valid");
}

TEST(Depth, NestedIfs) {
  EXPECT_EQ(verdict(Bulk{.body = nested_ifs(50'000)}, {.limits = {.control_flow_nesting = 50'000}}),
            "valid");
}

TEST(Depth, TypesThatShareTheirParts) {
  EXPECT_EQ(verdict("%a0 = OpTypeStruct %uint; %b0 = OpTypeStruct %uint;" +
                    repeat(200, "%a@ = OpTypeStruct %a# %a#; %b@ = OpTypeStruct %b# %b#;") +
                    "%x = OpUndef %a200; %y = OpCopyLogical %b200 %x"),
            "valid");
}

TEST(Depth, CallChain) {
  const Bulk bulk = {
      .body = "%r = OpFunctionCall %void %g0",
      .functions = repeat(50'000,
                          "%g# = OpFunction %void None %action; %l# = OpLabel; %c# = "
                          "OpFunctionCall %void %g@; OpReturn; OpFunctionEnd;") +
                   "%g50000 = OpFunction %void None %action; %l = OpLabel; OpKill; OpFunctionEnd"};
  EXPECT_EQ(verdict(bulk), "OpKill: is for Fragment shaders, but a GLCompute shader runs it");
}

TEST(Damage, EveryErrorHasAMessage) {
  const std::vector<uint32_t> sound = complete(
      nested_arrays(2) +
          "%p = OpTypePointer Function %a2; %v = OpVariable %p Function; %x = OpLoad %a2 %v;" +
          nested_ifs(3),
      Vulkan1_2);
  std::mt19937 random(1);
  size_t rejected = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<uint32_t> module = sound;
    module[random() % module.size()] = random() % 48;
    for (const ValidationError& error : validate(module, Vulkan1_2)) {
      ASSERT_NE(error.category, RuleCategory::Resources) << error.message;
      ASSERT_FALSE(error.message.empty());
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 1000);
}

}  // namespace
}  // namespace spur::test
