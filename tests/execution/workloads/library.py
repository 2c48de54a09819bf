"""A workload with many entry points, which GLSL cannot express."""

from __future__ import annotations

from .common import INPUT_WORDS, Random

LIBRARY_GLOBALS = f"""\
OpDecorate %invocation BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %quads ArrayStride 16
OpDecorate %Src Block
OpMemberDecorate %Src 0 Offset 0
OpMemberDecorate %Src 0 NonWritable
OpDecorate %Dst Block
OpMemberDecorate %Dst 0 Offset 0
OpDecorate %src DescriptorSet 0
OpDecorate %src Binding 0
OpDecorate %dst DescriptorSet 0
OpDecorate %dst Binding 1
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uvec3 = OpTypeVector %uint 3
%uvec4 = OpTypeVector %uint 4
%words = OpTypeRuntimeArray %uint
%quads = OpTypeRuntimeArray %uvec4
%Src = OpTypeStruct %words
%Dst = OpTypeStruct %quads
%Src_ptr = OpTypePointer StorageBuffer %Src
%Dst_ptr = OpTypePointer StorageBuffer %Dst
%word_ptr = OpTypePointer StorageBuffer %uint
%quad_ptr = OpTypePointer StorageBuffer %uvec4
%input_ptr = OpTypePointer Input %uvec3
%local_ptr = OpTypePointer Function %uint
%kernel_type = OpTypeFunction %void
%unary_type = OpTypeFunction %uint %uint
%zero = OpConstant %uint 0
%shift = OpConstant %uint 15
%mask = OpConstant %uint {INPUT_WORDS - 1}
%half = OpConstant %uint 2147483648
%odd = OpConstant %uint 2654435761
%invocation = OpVariable %input_ptr Input
%src = OpVariable %Src_ptr StorageBuffer
%dst = OpVariable %Dst_ptr StorageBuffer"""

LIBRARY_FUNCTIONS = """\
%fetch = OpFunction %uint None %unary_type
%f_index = OpFunctionParameter %uint
%f_entry = OpLabel
%f_wrapped = OpBitwiseAnd %uint %f_index %mask
%f_address = OpAccessChain %word_ptr %src %zero %f_wrapped
%f_word = OpLoad %uint %f_address
OpReturnValue %f_word
OpFunctionEnd
%scramble = OpFunction %uint None %unary_type
%s_value = OpFunctionParameter %uint
%s_entry = OpLabel
%s_product = OpIMul %uint %s_value %odd
%s_small = OpULessThan %bool %s_product %half
OpSelectionMerge %s_rest None
OpBranchConditional %s_small %s_early %s_rest
%s_early = OpLabel
OpReturnValue %s_product
%s_rest = OpLabel
%s_high = OpShiftRightLogical %uint %s_product %shift
%s_word = OpFunctionCall %uint %fetch %s_high
%s_mixed = OpBitwiseXor %uint %s_product %s_word
OpReturnValue %s_mixed
OpFunctionEnd"""

LIBRARY_KERNEL = """\
%kernel{i} = OpFunction %void None %kernel_type
%entry{i} = OpLabel
%local{i} = OpVariable %local_ptr Function
%id{i} = OpLoad %uvec3 %invocation
%x{i} = OpCompositeExtract %uint %id{i} 0
%a{i} = OpFunctionCall %uint %fetch %x{i}
%salted{i} = OpIAdd %uint %a{i} %salt{i}
OpStore %local{i} %salted{i}
%b{i} = OpLoad %uint %local{i}
%c{i} = OpFunctionCall %uint %scramble %b{i}
%d{i} = OpFunctionCall %uint %scramble %c{i}
%quad{i} = OpCompositeConstruct %uvec4 %a{i} %b{i} %c{i} %d{i}
%out{i} = OpAccessChain %quad_ptr %dst %zero %x{i}
OpStore %out{i} %quad{i}
OpReturn
OpFunctionEnd"""


def entry_points(n: int) -> str:
    rng = Random(11)
    lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
    lines += (
        f'OpEntryPoint GLCompute %kernel{i} "main{i or ""}" %invocation %src %dst' for i in range(n)
    )
    lines += (f"OpExecutionMode %kernel{i} LocalSize 64 1 1" for i in range(n))
    lines.append(LIBRARY_GLOBALS)
    lines += (f"%salt{i} = OpConstant %uint {rng.word()}" for i in range(n))
    lines.append(LIBRARY_FUNCTIONS)
    lines += (LIBRARY_KERNEL.format(i=i) for i in range(n))
    return "\n".join([*lines, ""])
