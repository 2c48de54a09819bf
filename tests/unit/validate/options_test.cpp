// Each option admits a module that is otherwise rejected.
#include "sketch.hpp"

namespace spur::test {
namespace {

using enum TargetEnv;

void expect_admitted_by(bool ValidateOptions::*flag, const std::string& sketch,
                        TargetEnv env = Vulkan1_0) {
  ValidateOptions options;
  EXPECT_NE(verdict(sketch, env, options), "valid");
  options.*flag = true;
  EXPECT_EQ(verdict(sketch, env, options), "valid");
}

// A float, and then `second` at `offset`.
std::string block(const std::string& storage, const std::string& second, int offset) {
  return "%s = OpTypeStruct %float " + second +
         "; OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0;" +
         "OpMemberDecorate %s 1 Offset " + std::to_string(offset) + "; %p = OpTypePointer " +
         storage + " %s; %v = OpVariable %p " + storage + ";";
}

TEST(Options, BlockLayouts) {
  expect_admitted_by(&ValidateOptions::relax_block_layout, block("Uniform", "%vec3", 4));
  expect_admitted_by(&ValidateOptions::scalar_block_layout, block("Uniform", "%vec4", 4));
  expect_admitted_by(&ValidateOptions::skip_block_layout, block("Uniform", "%vec4", 1));
  expect_admitted_by(
      &ValidateOptions::uniform_buffer_standard_layout,
      "%a = OpTypeArray %float %u2; OpDecorate %a ArrayStride 4;" + block("Uniform", "%a", 4));
  expect_admitted_by(&ValidateOptions::workgroup_scalar_block_layout,
                     "OpCapability WorkgroupMemoryExplicitLayoutKHR; OpExtension "
                     "\"SPV_KHR_workgroup_memory_explicit_layout\";" +
                         block("Workgroup", "%vec4", 4),
                     Vulkan1_2);
}

TEST(Options, Relaxations) {
  const std::string held_pointer =
      "%p = OpTypePointer Function %uint; %q = OpTypePointer Function %p; %v = OpVariable %q "
      "Function";
  expect_admitted_by(&ValidateOptions::relax_logical_pointer, held_pointer);
  expect_admitted_by(&ValidateOptions::before_hlsl_legalization, held_pointer);
  expect_admitted_by(
      &ValidateOptions::relax_struct_store,
      "%a = OpTypeStruct %uint; %b = OpTypeStruct %uint; %p = OpTypePointer Function %a;"
      "%v = OpVariable %p Function; %x = OpUndef %b; OpStore %v %x");
}

TEST(Options, VulkanFeatures) {
  expect_admitted_by(
      &ValidateOptions::allow_local_size_id,
      "OpEntryPoint GLCompute %main \"main\"; OpExecutionModeId %main LocalSizeId %u1 %u1 %u1",
      Vulkan1_2);
  expect_admitted_by(
      &ValidateOptions::allow_vulkan_32_bit_bitwise,
      "OpCapability Int64; %t = OpTypeInt 64 0; %x = OpUndef %t; %r = OpBitCount %uint %x");
  expect_admitted_by(
      &ValidateOptions::allow_offset_texture_operand,
      "OpCapability ImageGatherExtended; %t = OpTypeImage %float 3D 0 0 0 1 "
      "Unknown; %v = var UniformConstant %t [DescriptorSet 0] [Binding 0]; %i = OpLoad %t %v;"
      "%c = OpUndef %uvec3; %r = OpImageFetch %vec4 %i %c Offset %c");
}

TEST(Options, DescriptorLayoutDecidesWhatFits) {
  const std::string heap =
      "OpCapability DescriptorHeapEXT; OpExtension \"SPV_EXT_descriptor_heap\"; OpExtension "
      "\"SPV_KHR_untyped_pointers\";"
      "OpDecorate %heap BuiltIn SamplerHeapEXT; OpDecorate %a ArrayStride 16; %s = OpTypeSampler; "
      "%a = OpTypeRuntimeArray %s;"
      "%p = OpTypeUntypedPointerKHR UniformConstant; %heap = OpUntypedVariableKHR %p "
      "UniformConstant;"
      "%c = OpUntypedAccessChainKHR %p %a %heap %u1";
  EXPECT_EQ(verdict(heap, Vulkan1_1, {.sampler_descriptor = {16, 16}}), "valid");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "stride",
                      verdict(heap, Vulkan1_1, {.sampler_descriptor = {32, 16}}));
}

TEST(Errors, IndependentOnesAreAllReported) {
  const auto module = complete(
      "%a = OpFAdd %float %f1 %u1; %b = OpIAdd %uint %a %a; %c = OpNot %uint %f1", Vulkan1_2);
  const std::vector<ValidationError> errors = validate(module, Vulkan1_2);
  ASSERT_EQ(errors.size(), 2);
  EXPECT_TRUE(errors[0].message.starts_with("OpFAdd: "));
  EXPECT_TRUE(errors[1].message.starts_with("OpNot: "));
  EXPECT_EQ(validate(module, Vulkan1_2, {.max_errors = 1}).size(), 1);
}

TEST(Errors, VuidsAreOnlyForVulkan) {
  const char* sketch = "%t = OpTypeVector %float 5";
  EXPECT_TRUE(
      verdict(sketch, Vulkan1_2).starts_with("[VUID-StandaloneSpirv-None-12295] OpTypeVector: "));
  EXPECT_TRUE(verdict(sketch, Spirv1_5).starts_with("OpTypeVector: "));
}

}  // namespace
}  // namespace spur::test
