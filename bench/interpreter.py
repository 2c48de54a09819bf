#!/usr/bin/env python3
"""Measures how many instructions `spur run` executes in a second, on loops of scalar code."""

import argparse
import subprocess
import time
from pathlib import Path

TRIPS = 5_000_000
# Each gets %x and gives %next.
BODIES = {
    "integers": """%a = OpIMul %uint %x %large
        %b = OpShiftRightLogical %uint %a %one
        %c = OpBitwiseXor %uint %a %b
        %next = OpIAdd %uint %c %i""",
    "floats": """%a = OpConvertUToF %float %i
        %b = OpFMul %float %a %half
        %c = OpFAdd %float %a %b
        %next = OpBitcast %uint %c""",
    "variables": """OpStore %local %x
        %a = OpLoad %uint %local
        %b = OpUMod %uint %a %large
        %next = OpIAdd %uint %b %i""",
    "buffers": """%at = OpAccessChain %word_ptr %data %zero
        %a = OpLoad %uint %at
        %next = OpIAdd %uint %a %x
        OpStore %at %next""",
}
# With the phis, the count, the test and the branch, but not the label or the merge.
INSTRUCTIONS_PER_TRIP = 4 + 5

MODULE = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%Data = OpTypeStruct %uint
%data_ptr = OpTypePointer StorageBuffer %Data
%word_ptr = OpTypePointer StorageBuffer %uint
%local_ptr = OpTypePointer Function %uint
%data = OpVariable %data_ptr StorageBuffer
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%large = OpConstant %uint 1664525
%trips = OpConstant %uint {trips}
%half = OpConstant %float 0.5
%main = OpFunction %void None %action
%entry = OpLabel
%local = OpVariable %local_ptr Function
OpBranch %loop
%loop = OpLabel
%i = OpPhi %uint %zero %entry %count %loop
%x = OpPhi %uint %one %entry %next %loop
{body}
%count = OpIAdd %uint %i %one
%again = OpULessThan %bool %count %trips
OpLoopMerge %end %loop None
OpBranchConditional %again %loop %end
%end = OpLabel
OpReturn
OpFunctionEnd
"""


def seconds_of(spur: Path, body: str) -> float:
    start = time.perf_counter()
    module = MODULE.format(trips=TRIPS, body=body)
    subprocess.run([spur, "run"], input=module, text=True, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    spur = parser.parse_args().build / "spur"
    for name, body in BODIES.items():
        seconds = min(seconds_of(spur, body) for _ in range(3))
        print(f"{name:10} {TRIPS * INSTRUCTIONS_PER_TRIP / seconds / 1e6:5.0f} million a second")


if __name__ == "__main__":
    main()
