#include <gtest/gtest.h>

#include <future>

#include "specialize/steps.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

using specializing::value_of;

// `row` has another member 16 bytes after its start.
constexpr char kModule[] = R"(
OpCapability Shader
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpName %length "length"
OpName %wide "wide"
OpDecorate %width SpecId 0
OpDecorate %length SpecId 1
OpDecorate %wide SpecId 2
OpDecorate %index SpecId 3
OpDecorate %unused SpecId 4
OpDecorate %size BuiltIn WorkgroupSize
OpDecorate %Row ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 16
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%int = OpTypeInt 32 1
%long = OpTypeInt 64 1
%v3 = OpTypeVector %int 3
%zero = OpConstant %int 0
%one = OpConstant %int 1
%width = OpSpecConstant %int 1
%length = OpSpecConstant %int 2
%wide = OpSpecConstant %long 5
%index = OpSpecConstant %int 0
%unused = OpSpecConstant %int 0
%size = OpSpecConstantComposite %v3 %width %one %one
%x = OpSpecConstantOp %int CompositeExtract %size 0
%Row = OpTypeArray %int %length
%Data = OpTypeStruct %Row %long
%data_pointer = OpTypePointer StorageBuffer %Data
%int_pointer = OpTypePointer StorageBuffer %int
%long_pointer = OpTypePointer StorageBuffer %long
%data = OpVariable %data_pointer StorageBuffer
%main = OpFunction %void None %signature
%entry = OpLabel
%cell = OpAccessChain %int_pointer %data %zero %index
%quotient = OpSDiv %int %x %index
OpStore %cell %quotient
%tail = OpAccessChain %long_pointer %data %one
%square = OpIMul %long %wide %wide
OpStore %tail %square
OpReturn
OpFunctionEnd
)";

class Prepared : public testing::Test {
 protected:
  // The variant's text, or else the error.
  std::string text_of(std::vector<SpecSetting> settings) const {
    const Result<std::vector<uint32_t>> words = specializer.variant(settings);
    if (!words) return words.error().message;
    EXPECT_TRUE(validate(*words, TargetEnv::Vulkan1_3, {.extra_rules = false}).empty());
    return value_of(disassemble(*words));
  }
  bool gives(std::vector<SpecSetting> settings, std::string_view part) const {
    return text_of(std::move(settings)).find(part) != std::string::npos;
  }

  const Specializer specializer = value_of(
      Specializer::prepare(value_of(assemble(kModule)), {}, {.env = TargetEnv::Vulkan1_3}));
};

TEST_F(Prepared, KnowsTheNamesThatItStrips) {
  const std::vector<SpecConstant> constants = specializer.constants();
  ASSERT_EQ(constants.size(), 5);
  EXPECT_EQ(constants[2].name + ' ' + constants[2].type + ' ' + constants[2].default_value,
            "wide int64 5");
  EXPECT_FALSE(gives({}, "OpName"));
}

TEST_F(Prepared, FoldsWhatFollowsAndLeavesTheRestOpen) {
  EXPECT_TRUE(gives({{"wide", "-3000000000"}}, "OpConstant %long 9000000000000000000"));
  EXPECT_TRUE(gives({{"wide", "1"}}, "SpecId 1"));
  EXPECT_FALSE(gives({{"wide", "1"}}, "SpecId 2"));
  EXPECT_TRUE(gives({{"0", "42"}, {"3", "2"}}, "OpConstant %int 21"));
  EXPECT_TRUE(gives({{"0", "42"}}, "OpConstantComposite"));
}

TEST_F(Prepared, LeavesWhatHasNoValueOrMayNotBeAConstant) {
  EXPECT_TRUE(gives({{"0", "42"}, {"3", "0"}}, "OpSDiv"));
  EXPECT_TRUE(gives({{"3", "-1"}}, "OpSpecConstant %int -1"));
  EXPECT_FALSE(gives({{"3", "-1"}}, "SpecId 3"));
}

TEST_F(Prepared, RefusesValuesThatMakeItInvalid) {
  EXPECT_TRUE(gives({{"length", "0"}}, "an array's length would be 0"));
  EXPECT_TRUE(gives({{"0", "0"}}, "a workgroup's size would be 0"));
  EXPECT_TRUE(gives({{"length", "5"}}, "invalid with these values"));
  EXPECT_TRUE(gives({{"length", "4"}}, "OpTypeArray %int %int_4"));
}

TEST_F(Prepared, TakesTheSpecIdOfAnUnusedConstantButNoOther) {
  EXPECT_TRUE(specializer.variant(std::vector<SpecValue>{{4, 1}}));
  EXPECT_FALSE(specializer.variant(std::vector<SpecValue>{{5, 1}}));
  EXPECT_FALSE(specializer.variant(std::vector<SpecValue>{{0, 1}, {0, 2}}));
}

TEST_F(Prepared, ServesSeveralThreads) {
  const auto make = [&] { return text_of({{"0", "8"}, {"3", "1"}}); };
  std::future<std::string> other = std::async(std::launch::async, make);
  const std::string own = make();
  EXPECT_EQ(other.get(), own);
}

// The second branch needs no merge instruction only because the first one names `%shared`.
TEST(Variant, KeepsTheBranchThatDeclaresAnothersTarget) {
  const Specializer specializer = value_of(Specializer::prepare(value_of(assemble(R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %is_on SpecId 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%pointer = OpTypePointer Workgroup %bool
%is_on = OpSpecConstantTrue %bool
%true = OpConstantTrue %bool
%data = OpVariable %pointer Workgroup
%main = OpFunction %void None %signature
%entry = OpLabel
%flag = OpLoad %bool %data
OpSelectionMerge %join None
OpBranchConditional %is_on %fork %shared
%fork = OpLabel
OpBranchConditional %flag %own %shared
%own = OpLabel
OpStore %data %true
OpBranch %join
%shared = OpLabel
OpStore %data %is_on
OpBranch %join
%join = OpLabel
OpReturn
OpFunctionEnd
)"))));
  for (const uint64_t bits : {0, 1}) {
    const auto variant = value_of(specializer.variant(std::vector<SpecValue>{{0, bits}}));
    EXPECT_TRUE(validate(variant, TargetEnv::Vulkan1_3).empty());
  }
}

TEST(CombineVariants, RefusesTooManyAtOnce) {
  const std::vector<SpecChoices> choices(80, {"a", {"0", "1"}});
  EXPECT_EQ(combine_variants(choices).error().kind, ErrorKind::LimitExceeded);
}

}  // namespace
}  // namespace spur
