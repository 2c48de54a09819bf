// An accepted and a rejected module for each family of rules.
#include "sketch.hpp"

namespace spur::test {
namespace {

using enum TargetEnv;

#define FRAGMENT(interface) \
  "OpEntryPoint Fragment %main \"main\" " interface "; OpExecutionMode %main OriginUpperLeft;"
#define TEXTURE                                                                                   \
  "OpDecorate %t DescriptorSet 0; OpDecorate %t Binding 0;"                                       \
  "%p = OpTypePointer UniformConstant %texture; %t = OpVariable %p UniformConstant; %x = OpLoad " \
  "%texture %t;"
#define RAYS                                                                                   \
  "OpCapability RayTracingKHR; OpExtension \"SPV_KHR_ray_tracing\"; OpCapability RayQueryKHR;" \
  "OpExtension \"SPV_KHR_ray_query\";"
#define COOPERATIVE                                                                           \
  "OpCapability CooperativeMatrixKHR; OpCapability VulkanMemoryModel; OpMemoryModel Logical " \
  "Vulkan;"                                                                                   \
  "OpExtension \"SPV_KHR_cooperative_matrix\";"

// clang-format off
const Contrast kContrasts[] = {
    // The module as a whole.
    {"Layout", "--- %f = OpFunction %void None %action; %l = OpLabel; <|%t = OpTypeInt 32 1>; OpReturn; OpFunctionEnd",
     "belongs with the types"},
    {"Terminator", "--- %f = OpFunction %void None %action; %l = OpLabel; <OpReturn|>; OpFunctionEnd", "must first end with a terminator"},
    {"VariablesFirst", "%p = OpTypePointer Function %uint; <|OpNop>; %v = OpVariable %p Function", "first instructions"},
    {"UndefinedId", "%r = OpFNegate %float <%f1|%absent>", "is not defined"},
    {"ForwardReference", "%a = OpFNegate %float <%f1|%b>; %b = OpFNegate %float %f1", "used before its definition"},
    {"TypeAsValue", "%r = OpFNegate %float <%f1|%float>", "is a type"},
    {"Capability", "<OpCapability DerivativeControl|>;" FRAGMENT("") "%r = OpDPdxFine %float %f1", "needs the DerivativeControl capability"},
    {"Extension", "OpCapability DrawParameters; <OpExtension \"SPV_KHR_shader_draw_parameters\"|>", "needs SPIR-V 1.3 or the extension", Vulkan1_0},
    {"Version", "%s = OpTypeStruct %uint; OpDecorate %s <Block|BufferBlock>", "removed after SPIR-V 1.3"},
    {"VulkanCapability", "OpCapability <Float64|Linkage>", "has no Linkage capability"},
    {"OpenClCapability", "OpCapability <Int8|Pipes>", "has no Pipes capability", OpenCl1_2},
    {"OpenGlBinding", "%s = OpTypeStruct %uint; OpDecorate %s Block; <OpDecorate %b Binding 0|>; %p = OpTypePointer Uniform %s;"
     "%b = OpVariable %p Uniform; %x = OpLoad %s %b", "needs a Binding", OpenGl4_5},

    // Types and constants.
    {"IntegerWidth", "<OpCapability Int64|>; %t = OpTypeInt 64 0", "needs the Int64 capability"},
    {"UniqueTypes", "%t = OpTypeVector %uint <2|3>", "declares the same type"},
    {"ContinuedStruct", "OpCapability LongCompositesINTEL; OpExtension \"SPV_INTEL_long_composites\"; %s = OpTypeStruct %uint;"
     "OpTypeStructContinuedINTEL; OpTypeStructContinuedINTEL; OpTypeStructContinuedINTEL %float; OpTypeStructContinuedINTEL <%uint|%absent>",
     "is not defined", Spirv1_5},
    {"ArrayLength", "%t = OpTypeArray %float <%u1|%u0>", "at least 1"},
    {"OpaqueMember", "%s = OpTypeSampler; %t = OpTypeStruct <%uint|%s>", "[VUID-StandaloneSpirv-None-04667] "},
    {"CompositeConstant", "%c = OpConstantComposite %vec2 %f1 <%f1|%u1>", "components of type %float"},
    {"SpecConstantOperation", "%c = OpSpecConstantOp <%uint IAdd %u1 %u1|%float FAdd %f1 %f1>", "needs the Kernel capability"},
    {"NarrowTypes", "OpCapability <Int16|StorageBuffer16BitAccess>; %t = OpTypeInt 16 0; %a = OpUConvert %t %u1; %b = OpIAdd %t %a %a",
     "8- or 16-bit"},

    // Memory and pointers.
    {"Store", "%p = OpTypePointer Function %uint; %v = OpVariable %p Function; OpStore %v <%u1|%f1>", "must have type %uint, not %float"},
    {"Initializer", "%p = OpTypePointer Workgroup %uint; %n = OpConstantNull %uint; %v = OpVariable %p Workgroup <%n|%u1>", "OpVariable-04734"},
    {"AccessChain", "%s = OpTypeStruct %uint; %p = OpTypePointer Function %s; %q = OpTypePointer Function %uint;"
     "%v = OpVariable %p Function; %c = OpAccessChain %q %v <%u0|%u1>", "has 1 members"},
    {"CopySize", "OpCapability UntypedPointersKHR; OpExtension \"SPV_KHR_untyped_pointers\"; %p = OpTypePointer Function %uint;"
     "%v = OpVariable %p Function; %n = OpConstant %uint <4|2>; OpCopyMemorySized %v %v %n", "RuntimeSpirv-Size-11165"},
    {"CopySizeWithAddresses", "OpCapability <Addresses|UntypedPointersKHR>; OpExtension \"SPV_KHR_untyped_pointers\";"
     "%p = OpTypePointer Function %uint; %v = OpVariable %p Function; OpCopyMemorySized %v %v %u2", "multiple of 4", Spirv1_5},
    {"LogicalPointer", "%p = OpTypePointer Function %uint; %v = OpVariable %p Function; %c = <OpCopyObject %p|OpSelect %p %true %v> %v",
     "cannot yield a logical pointer"},
    {"VariablePointer", "OpCapability VariablePointers; %m = OpTypeMatrix %vec2 2; %p = OpTypePointer Workgroup <%vec2|%m>;"
     "%v = OpVariable %p Workgroup; %c = OpSelect %p %true %v %v", "cannot point to a matrix", Vulkan1_1},
    {"PhysicalPointer", "OpCapability PhysicalStorageBufferAddresses; OpMemoryModel PhysicalStorageBuffer64 GLSL450;"
     "%p = OpTypePointer PhysicalStorageBuffer %uint; %a = OpUndef %p; %x = OpLoad %uint %a <Aligned 4|>", "PhysicalStorageBuffer64-04708"},
    {"UntypedPointer", "OpCapability UntypedPointersKHR; OpExtension \"SPV_KHR_untyped_pointers\";"
     "%p = OpTypeUntypedPointerKHR <StorageBuffer|Private>", "OpTypeUntypedPointerKHR-11417"},

    // Functions and control flow.
    {"Call", "%t = OpTypeFunction %void %uint; %r = OpFunctionCall %void %f <%u1|>"
     "--- %f = OpFunction %void None %t; %a = OpFunctionParameter %uint; %l = OpLabel; OpReturn; OpFunctionEnd", "passes 0 arguments"},
    {"Recursion", "%r = OpFunctionCall %void %f --- %f = OpFunction %void None %action; %l = OpLabel;"
     "<|%s = OpFunctionCall %void %f>; OpReturn; OpFunctionEnd", "None-04634"},
    {"Dominance", "OpSelectionMerge %end None; OpBranchConditional %true %then %end; %then = OpLabel; %a = OpFNegate %float %f1;"
     "OpBranch %end; %end = OpLabel; %b = OpFNegate %float <%f1|%a>", "does not dominate"},
    {"Phi", "OpSelectionMerge %end None; OpBranchConditional %true %then %end; %then = OpLabel; OpBranch %end; %end = OpLabel;"
     "%r = OpPhi %uint %u0 %entry %u1 <%then|%entry>", "is listed twice"},
    {"Selection", "<OpSelectionMerge %end None|>; OpBranchConditional %true %then %end; %then = OpLabel; OpBranch %end; %end = OpLabel",
     "must have an OpSelectionMerge"},
    {"BackEdge", "OpBranch %head; %head = OpLabel; OpLoopMerge %end %next None; OpBranch %body; %body = OpLabel;"
     "OpBranch <%next|%head>; %next = OpLabel; OpBranchConditional %true %head %end; %end = OpLabel", "back edge"},
    {"StructuredExit", "OpSelectionMerge %end None; OpBranchConditional %true %a %end; %a = OpLabel; OpSelectionMerge %c None;"
     "OpBranchConditional %true %b %c; %b = OpLabel; OpBranch <%c|%end>; %c = OpLabel; OpBranch %end; %end = OpLabel", "nor a structured exit"},
    {"FallThrough", "OpSelectionMerge %end None; OpSwitch %u0 %end <1 %a 2 %b|2 %b 1 %a>; %a = OpLabel; OpBranch %b; %b = OpLabel;"
     "OpBranch %end; %end = OpLabel", "directly before it"},

    // Computation.
    {"Arithmetic", "%r = OpFAdd %vec2 %v2 <%v2|%v3>", "Operand 2 %"},
    {"MatrixProduct", "%m = OpTypeMatrix %vec2 3; %a = OpUndef %m; %r = OpMatrixTimesVector %vec2 %a <%v3|%v2>", "as many components"},
    {"Bits", "%r = OpShiftLeftLogical %uint %u1 <%u1|%f1>", "must be an integer scalar or vector"},
    {"Comparison", "%r = OpFOrdLessThan <%bool|%uint> %f1 %f1", "must be a boolean"},
    {"Conversion", "%r = OpBitcast %uint <%f1|%v2>", "as many bits"},
    {"Composite", "%r = OpCompositeExtract %float %v2 <1|2>", "past the end"},
    {"Derivative", "<" FRAGMENT("") "|> %r = OpDPdx %float %f1", "DerivativeGroupQuadsKHR"},
    {"Sampling", FRAGMENT("%t") "%image = OpTypeImage %float 2D 0 0 0 1 Unknown; %texture = OpTypeSampledImage %image;" TEXTURE
     "%r = OpImageSampleImplicitLod %vec4 %x <%v2|%f1>", "at least 2 components"},
    {"ImageOperands", FRAGMENT("%t") "%image = OpTypeImage %float 2D 0 0 0 1 Unknown; %texture = OpTypeSampledImage %image;" TEXTURE
     "%r = OpImageSampleImplicitLod %vec4 %x %v2 <Bias|Lod> %f1", "Lod is for"},
    {"ImageFormat", "%t = OpTypeImage %float 2D 0 0 0 2 <R32f|R32ui>", "Image-04965"},
    {"Atomic", "%p = OpTypePointer <Workgroup|Private> %uint; %v = OpVariable %p <Workgroup|Private>; %r = OpAtomicIAdd %uint %v %u2 %u0 %u1",
     "has no atomics", Vulkan1_1},
    {"Scope", "OpControlBarrier <%u2|%u1> %u2 %u0", "None-04636"},
    {"MemorySemantics", "%s = OpConstant %uint <264|8>; OpMemoryBarrier %u2 %s", "MemorySemantics-10870"},
    {"Group", "OpCapability GroupNonUniformArithmetic; OpCapability GroupNonUniformClustered;"
     " %r = OpGroupNonUniformIAdd %uint %u3 <Reduce|ClusteredReduce> %u1", "needs a ClusterSize"},
    {"Pipe", "OpCapability Pipes; %t = OpTypePipe <ReadOnly|ReadWrite>; %p = OpUndef %t; %r = OpGetNumPipePackets %uint %p %u1 %u1",
     "ReadOnly or WriteOnly", OpenCl2_0},

    // Modes, decorations and interfaces.
    {"ModeStage", FRAGMENT("") "OpExecutionMode %main <DepthReplacing|LocalSize 1 1 1>", "not for a Fragment shader"},
    {"RequiredMode", "OpEntryPoint GLCompute %main \"main\"; <OpExecutionMode %main LocalSize 1 1 1|>", "None-10685"},
    {"DecorationTarget", "%s = OpTypeStruct %uint; OpDecorate <%s|%uint> Block", "is for a struct type"},
    {"RepeatedDecoration", "%a = OpTypeArray %uint %u2; OpDecorate %a ArrayStride 4; <|OpDecorate %a ArrayStride 8>", "already has ArrayStride"},
    {"BlockLayout", "%s = OpTypeStruct %vec2 %vec3; OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0; OpMemberDecorate %s 1 Offset <16|8>;"
     "%p = OpTypePointer PushConstant %s; %v = OpVariable %p PushConstant", "straddles"},
    {"MatrixStride", "%m = OpTypeMatrix %vec2 2; %s = OpTypeStruct %m; OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0;"
     "OpMemberDecorate %s 0 ColMajor; OpMemberDecorate %s 0 MatrixStride <8|0>; %p = OpTypePointer PushConstant %s;"
     "%v = OpVariable %p PushConstant", "positive multiple of 8"},
    {"NoLayout", "%a = OpTypeArray %uint %u2; <|OpDecorate %a ArrayStride 4>; %p = OpTypePointer Private %a; %v = OpVariable %p Private", "None-10684"},
    {"BuiltInType", "OpDecorate %v BuiltIn GlobalInvocationId; %p = OpTypePointer Input <%uvec3|%uint>; %v = OpVariable %p Input",
     "[VUID-GlobalInvocationId-GlobalInvocationId-04238] "},
    {"BuiltInStage", "<" FRAGMENT("%v") "|OpEntryPoint Vertex %main \"main\" %v>; OpDecorate %v BuiltIn FragCoord;"
     "%p = OpTypePointer Input %vec4; %v = OpVariable %p Input; %x = OpLoad %vec4 %v", "FragCoord-04210"},
    {"Interface", FRAGMENT("<%v|>") "%p = OpTypePointer Private %uint; %v = OpVariable %p Private; OpStore %v %u1", "must list"},
    {"Locations", FRAGMENT("%a %b") "OpDecorate %a Location 0; OpDecorate %b Location 0; OpDecorate %b Component <2|1>;"
     "%p = OpTypePointer Input %vec2; %a = OpVariable %p Input; %b = OpVariable %p Input", "OpEntryPoint-08721"},

    // Extensions.
    {"RayTracing", RAYS "OpEntryPoint <IntersectionKHR|MissKHR> %main \"main\"; %r = OpReportIntersectionKHR %bool %f1 %u0", "is for IntersectionKHR shaders"},
    {"RayQuery", RAYS "%q = OpTypeRayQueryKHR; %p = OpTypePointer Function %q; %v = OpVariable %p Function;"
     "%r = OpRayQueryGetWorldRayOriginKHR <%vec3|%vec4> %v", "of 3 components"},
    {"HitObject", RAYS "OpCapability ShaderInvocationReorderEXT; OpExtension \"SPV_EXT_shader_invocation_reorder\";"
     "OpCapability ShaderInvocationReorderNV; OpExtension \"SPV_NV_shader_invocation_reorder\"; OpEntryPoint MissKHR %main \"main\";"
     "%h = <OpTypeHitObjectEXT|OpTypeHitObjectNV>; %p = OpTypePointer Function %h; %v = OpVariable %p Function;"
     "%r = OpHitObjectIsHitEXT %bool %v", "must point to an OpTypeHitObjectEXT"},
    {"Mesh", "OpCapability MeshShadingEXT; OpExtension \"SPV_EXT_mesh_shader\"; OpEntryPoint MeshEXT %main \"main\";"
     "OpExecutionMode %main LocalSize 1 1 1; OpExecutionMode %main OutputPoints; OpExecutionMode %main OutputVertices 2;"
     "OpExecutionMode %main OutputPrimitivesEXT 2; OpSetMeshOutputsEXT <%u2|%u3> %u1", "is more than OutputVertices"},
    {"CooperativeMatrix", COOPERATIVE "%a = OpTypeCooperativeMatrixKHR %float %u3 %u2 %u2 %u0;"
     "%b = OpTypeCooperativeMatrixKHR %uint %u3 %u2 <%u2|%u3> %u0; %x = OpUndef %a; %r = OpConvertFToU %b %x", "same scope, rows and columns"},
    {"CooperativeAlignment", "OpCapability CooperativeMatrixKHR; OpExtension \"SPV_KHR_cooperative_matrix\"; OpCapability VulkanMemoryModel;"
     "OpCapability PhysicalStorageBufferAddresses; OpMemoryModel PhysicalStorageBuffer64 Vulkan;"
     "%m = OpTypeCooperativeMatrixKHR %float %u3 %u2 %u2 %u0; %p = OpTypePointer PhysicalStorageBuffer %uint; %a = OpUndef %p;"
     "%r = OpCooperativeMatrixLoadKHR %m %a %u0 %u2 Aligned <4|2>", "PhysicalStorageBuffer64-06314"},
    {"TensorAddressing", COOPERATIVE "OpCapability CooperativeMatrixTensorAddressingNV; OpExtension \"SPV_NV_cooperative_matrix2\";"
     "OpCapability TensorAddressingNV; OpExtension \"SPV_NV_tensor_addressing\"; %m = OpTypeCooperativeMatrixKHR %float %u3 %u2 %u2 %u0;"
     "%t = OpTypeTensorLayoutNV %u2 %u0; %p = OpTypePointer <Workgroup|Private> %uint; %v = OpVariable %p <Workgroup|Private>;"
     "OpEntryPoint GLCompute %main \"main\" %v; OpExecutionMode %main LocalSize 1 1 1;"
     "%x = OpUndef %m; %l = OpCreateTensorLayoutNV %t; OpCooperativeMatrixStoreTensorNV %v %x %l None None", "Pointer-08973", Vulkan1_3},
    {"CooperativeVector", "OpCapability CooperativeVectorNV; OpExtension \"SPV_NV_cooperative_vector\"; %t = OpTypeCooperativeVectorNV %float %u3;"
     "%p = OpTypePointer <Private|Workgroup> %t; %v = OpVariable %p <Private|Workgroup>", "only Function and Private"},
    {"Tensor", "OpCapability TensorsARM; OpExtension \"SPV_ARM_tensors\"; %t = OpTypeTensorARM %float %u2; %x = OpUndef %t;"
     "%r = OpTensorQuerySizeARM %uint %x <%u1|%u2>", "less than the tensor's rank"},
    {"DescriptorHeap", "OpCapability DescriptorHeapEXT; OpExtension \"SPV_EXT_descriptor_heap\"; OpExtension \"SPV_KHR_untyped_pointers\";"
     "%s = OpTypeSampler; %c = OpConstantSizeOfEXT %uint <%s|%float>", "must be a descriptor type"},
    {"HeapVariable", "OpCapability DescriptorHeapEXT; OpExtension \"SPV_EXT_descriptor_heap\"; OpExtension \"SPV_KHR_untyped_pointers\";"
     "OpDecorate %v BuiltIn ResourceHeapEXT; <|OpDecorate %v Invariant>; %p = OpTypeUntypedPointerKHR UniformConstant;"
     "%v = OpUntypedVariableKHR %p UniformConstant", "Invariant-04677"},
    {"Glsl", "%set = OpExtInstImport \"GLSL.std.450\"; %r = OpExtInst <%vec3|%vec2> %set Cross <%v3 %v3|%v2 %v2>", "Cross: Result Type"},
    {"OpenCl", "%set = OpExtInstImport \"OpenCL.std\"; %r = OpExtInst %float %set ldexp %f1 <%u1|%f1>", "32-bit integer", OpenCl1_2},
    {"DebugPrintf", "%set = OpExtInstImport \"NonSemantic.DebugPrintf\"; %format = OpString \"a\";"
     "%r = OpExtInst <%void|%uint> %set 1 %format", "OpTypeVoid", Vulkan1_3},
    {"DebugInfo", "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; %file = OpString \"a\";"
     "%s = OpExtInst %void %set DebugSource <%file|%u1>", "must be an OpString", Vulkan1_3},
    {"DebugLine", "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; %file = OpString \"a\";"
     "%s = OpExtInst %void %set DebugSource %file %file; %l = OpExtInst %void %set DebugLine %s %u1 <%u1|%u2> %u0 %u0", "past the 1 lines", Vulkan1_3},
    {"ClspvReflection", "%set = OpExtInstImport \"NonSemantic.ClspvReflection.1\"; %name = OpString \"<main|other>\";"
     "--- %k = OpExtInst %void %set Kernel %main %name", "entry point's name", Vulkan1_3},
};
// clang-format on

class Rules : public testing::TestWithParam<Contrast> {};

TEST_P(Rules, AcceptOneAndRejectTheOther) { expect_contrast(GetParam()); }

INSTANTIATE_TEST_SUITE_P(, Rules, testing::ValuesIn(kContrasts),
                         [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace spur::test
