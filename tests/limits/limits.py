#!/usr/bin/env python3
"""Small inputs that declare or imply huge amounts of work get an answer in little memory."""

import resource
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SPUR = sys.argv.pop(1)
MEBIBYTE = 1 << 20
HANG_SECONDS = 120
RECIPES = ("-O", "-Os", "--legalize-hlsl")
PREAMBLE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %in %out
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%huge = OpConstant %uint 2147483648
%array = OpTypeArray %uint %huge
%array_ptr = OpTypePointer Function %array
%uint_ptr = OpTypePointer Function %uint
%in_ptr = OpTypePointer Input %uint
%out_ptr = OpTypePointer Output %uint
%action = OpTypeFunction %void
%mapping = OpTypeFunction %uint %uint
%in = OpVariable %in_ptr Input
%out = OpVariable %out_ptr Output
"""


def module(body, functions="", variables="", declarations=""):
    return f"""{PREAMBLE}
        {declarations}
        %main = OpFunction %void None %action
        %entry = OpLabel
        {variables}
        %x = OpLoad %uint %in
        {body}
        OpStore %out %result
        OpReturn
        OpFunctionEnd
        {functions}""".encode()


def call_tree(levels):
    def function(n):
        doubling = f"""%a{n} = OpFunctionCall %uint %f{n - 1} %p{n}
                       %r{n} = OpFunctionCall %uint %f{n - 1} %a{n}"""
        leaf = "%a0 = OpIMul %uint %p0 %p0\n%r0 = OpIAdd %uint %a0 %one"
        return f"""%f{n} = OpFunction %uint None %mapping
                   %p{n} = OpFunctionParameter %uint
                   %l{n} = OpLabel
                   {doubling if n else leaf}
                   OpReturnValue %r{n}
                   OpFunctionEnd\n"""

    functions = "".join(map(function, range(levels + 1)))
    return module(f"%result = OpFunctionCall %uint %f{levels} %x", functions)


def each(count, text):
    return "".join(text.replace("@", str(i)).replace("#", str(i + 1)) + "\n" for i in range(count))


def nest(name, levels, innermost):
    opening = f"""%{name}_value@ = OpLoad %uint %out
                  %{name}_test@ = OpINotEqual %bool %{name}_value@ %one
                  OpSelectionMerge %{name}_merge@ None
                  OpBranchConditional %{name}_test@ %{name}_then@ %{name}_merge@
                  %{name}_then@ = OpLabel
                  %{name}_sum@ = OpIAdd %uint %{name}_value@ %one
                  OpStore %out %{name}_sum@"""
    merges = (
        f"OpBranch %{name}_merge{i}\n%{name}_merge{i} = OpLabel\n" for i in reversed(range(levels))
    )
    return f"{each(levels, opening)}{innermost}\n{''.join(merges)}"


def registers(count):
    cases = each(count, "@ %case@").replace("\n", " ")
    body = f"""{each(count, "OpStore %r@ %one")}
               OpSelectionMerge %join None
               OpSwitch %x %join {cases}
               {each(count, "%case@ = OpLabel OpStore %r@ %x OpBranch %join")}
               %join = OpLabel
               %s0 = OpLoad %uint %in
               {each(count, "%v@ = OpLoad %uint %r@ %s# = OpIMul %uint %s@ %v@")}
               %result = OpIAdd %uint %s{count} %one"""
    return module(body, variables=each(count, "%r@ = OpVariable %uint_ptr Function"))


def matrices(count):
    """Like registers(), with each reached through a chain to its column and one to its lane."""
    cases = each(count, "@ %case@").replace("\n", " ")
    chains = """%c@ = OpAccessChain %column_ptr %m@ %one
                %r@ = OpAccessChain %float_ptr %c@ %one
                OpStore %r@ %half"""
    body = f"""{each(count, chains)}
               %s0 = OpConvertUToF %float %x
               OpSelectionMerge %join None
               OpSwitch %x %join {cases}
               {each(count, "%case@ = OpLabel OpStore %r@ %s0 OpBranch %join")}
               %join = OpLabel
               {each(count, "%v@ = OpLoad %float %r@ %s# = OpFMul %float %s@ %v@")}
               %result = OpBitcast %uint %s{count}"""
    declarations = """%float = OpTypeFloat 32
                      %half = OpConstant %float 0.5
                      %column = OpTypeVector %float 2
                      %matrix = OpTypeMatrix %column 2
                      %float_ptr = OpTypePointer Function %float
                      %column_ptr = OpTypePointer Function %column
                      %matrix_ptr = OpTypePointer Function %matrix"""
    variables = each(count, "%m@ = OpVariable %matrix_ptr Function")
    return module(body, variables=variables, declarations=declarations)


def modes(count):
    arm = """%is@ = OpIEqual %bool %mode %k@
             OpSelectionMerge %b# None
             OpBranchConditional %is@ %arm@ %b#
             %arm@ = OpLabel
             OpStore %out %k@
             OpBranch %b#
             %b# = OpLabel"""
    shade = f"""%shade = OpFunction %uint None %mapping
                %mode = OpFunctionParameter %uint
                %b0 = OpLabel
                {each(count, arm)}
                OpReturnValue %mode
                OpFunctionEnd"""
    calls = each(count, "%call@ = OpFunctionCall %uint %shade %k@")
    source = module(f"{calls}%result = OpLoad %uint %out", shade)
    constants = each(count, "%k@ = OpConstant %uint @").encode()
    return source.replace(b"%action =", constants + b"%action =", 1)


def many_arrays(storage, length, element="%uint", initializer=""):
    """Three hundred variables of one array type, of which the shader reads an element each."""
    declarations = f"""%length = OpConstant %uint {length}
                       %empty = OpTypeStruct
                       %long = OpTypeArray {element} %length
                       %ones = OpConstantCompositeReplicateEXT %long %one
                       %long_ptr = OpTypePointer {storage} %long
                       %element_ptr = OpTypePointer {storage} {element}
                       {each(300, f"%v@ = OpVariable %long_ptr {storage} {initializer}")}"""
    if not initializer:
        declarations = declarations.replace(
            "ConstantCompositeReplicateEXT %long %one", "Undef %long"
        )
    reads = each(300, f"%at@ = OpAccessChain %element_ptr %v@ %one %got@ = OpLoad {element} %at@")
    source = module(f"{reads}%result = OpLoad %uint %in", declarations=declarations).decode()
    listed = each(300, "%v@").replace("\n", " ")
    locations = each(300, "OpDecorate %v@ Location #0000") if storage != "Private" else ""
    extension = 'OpCapability ReplicatedCompositesEXT OpExtension "SPV_EXT_replicated_composites"'
    source = source.replace("%in %out\n", f"%in %out {listed}\n{locations}", 1)
    return source.replace("OpMemoryModel", f"{extension} OpMemoryModel").encode()


def chained_outputs(count):
    """A tessellation control shader computes each output from the next, and none is read."""
    outputs = each(count + 1, "%out@").replace("\n", " ")
    link = """%from@ = OpAccessChain %word_ptr %out# %one
              %value@ = OpLoad %uint %from@
              %to@ = OpAccessChain %word_ptr %out@ %one
              OpStore %to@ %value@"""
    return f"""OpCapability Tessellation
               OpMemoryModel Logical GLSL450
               OpEntryPoint TessellationControl %first "first" {outputs}
               OpEntryPoint TessellationEvaluation %second "second"
               OpExecutionMode %first OutputVertices 2
               OpExecutionMode %second Triangles
               {each(count + 1, "OpDecorate %out@ Location @")}
               %void = OpTypeVoid
               %action = OpTypeFunction %void
               %uint = OpTypeInt 32 0
               %one = OpConstant %uint 1
               %two = OpConstant %uint 2
               %pair = OpTypeArray %uint %two
               %pair_ptr = OpTypePointer Output %pair
               %word_ptr = OpTypePointer Output %uint
               {each(count + 1, "%out@ = OpVariable %pair_ptr Output")}
               %first = OpFunction %void None %action
               %first_entry = OpLabel
               {each(count, link)}
               OpReturn
               OpFunctionEnd
               %second = OpFunction %void None %action
               %second_entry = OpLabel
               OpReturn
               OpFunctionEnd"""


def spur(*arguments, stdin, memory=200 * MEBIBYTE):
    return subprocess.run(
        [SPUR, *arguments],
        input=stdin,
        capture_output=True,
        timeout=HANG_SECONDS,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (memory, memory)),
        check=False,
    )


def with_bound(bound):
    binary = spur("as", "-o", "-", stdin=module("%result = OpIAdd %uint %x %one")).stdout
    return binary[:12] + struct.pack("I", bound) + binary[16:]


class Limits(unittest.TestCase):
    def assert_refused(self, run, cause):
        self.assertEqual((run.returncode, run.stdout), (1, b""), run.stderr)
        self.assertIn(cause, run.stderr.decode())

    def assert_stays_small(self, source, *flags, warning=""):
        for flag in flags:
            run = spur("opt", flag, "-o", "-", stdin=source)
            self.assertEqual(run.returncode, 0, (flag, run.stderr))
            self.assertLess(len(run.stdout), 8192, flag)
            self.assertEqual(len(run.stderr.splitlines()), bool(warning), (flag, run.stderr))
            self.assertIn(warning, run.stderr.decode(), flag)

    def assert_gives_way(self, source, flag, limit):
        run = spur("opt", flag, "-o", "-", stdin=source)
        self.assertEqual(run.returncode, 0, (flag, run.stderr))
        self.assertIn(limit, run.stderr.decode(), flag)

    def test_calls_that_would_nest_too_deep(self):
        inner = nest("inner", 600, "OpStore %out %one")
        callee = f"""%callee = OpFunction %void None %action
                     %start = OpLabel
                     {inner}
                     OpReturn
                     OpFunctionEnd"""
        outer = nest("outer", 600, "%call = OpFunctionCall %void %callee")
        source = module(f"{outer}\n%result = OpLoad %uint %out", callee)
        for flag in (*RECIPES, "--inline-entry-points-exhaustive"):
            self.assert_gives_way(source, flag, "1023 nested constructs")

    def test_returns_at_the_deepest_level(self):
        source = module(
            nest("level", 1023, "OpReturn\n%never = OpLabel") + "%result = OpLoad %uint %in"
        )
        self.assert_gives_way(source, "--merge-return", "1023 nested constructs")

    def test_many_variables_across_a_wide_switch(self):
        for source in (registers(1000), matrices(1000)):
            size = len(spur("as", "-o", "-", stdin=source).stdout)
            for flag in (*RECIPES, "--ssa-rewrite"):
                run = spur("opt", flag, "-o", "-", stdin=source)
                self.assertEqual(run.returncode, 0, (flag, run.stderr))
                self.assertLessEqual(len(run.stdout), size, flag)

    def test_a_function_of_many_modes_is_copied_in_part(self):
        run = spur("opt", "-O", "-o", "-", stdin=modes(1000))
        self.assertEqual((run.returncode, run.stderr), (0, b""))
        self.assertNotIn(b"OpFunctionCall", spur("dis", stdin=run.stdout).stdout)

    def test_a_call_tree_that_doubles_forty_times(self):
        for flag in ("-O", "--legalize-hlsl", "--inline-entry-points-exhaustive"):
            self.assert_gives_way(call_tree(40), flag, "copied instructions")
        self.assert_stays_small(call_tree(40), "-Os")

    def test_an_array_of_two_billion_elements(self):
        body = """%at = OpAccessChain %uint_ptr %first %one
                  OpStore %at %x
                  %whole = OpLoad %array %first
                  OpStore %second %whole
                  %from = OpAccessChain %uint_ptr %second %x
                  %result = OpLoad %uint %from"""
        variables = "%first = OpVariable %array_ptr Function\n"
        source = module(body, variables=variables + variables.replace("first", "second"))
        self.assert_stays_small(source, *RECIPES)
        self.assert_stays_small(source, "--scalar-replacement=0", warning="is not split")

    def test_many_long_inputs_and_outputs(self):
        for storage in ("Input", "Output"):
            source = many_arrays(storage, 4000)
            self.assert_refused(spur("run", stdin=source), "over 131,072 numbers")
            split = spur("opt", "--interface-variable-scalar-replacement", "-o", "-", stdin=source)
            self.assert_refused(split, "over 65535 variables")

    def test_inputs_of_two_billion_empty_structs(self):
        run = spur("run", stdin=many_arrays("Input", 2**31 - 1, element="%empty"))
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_many_long_initializers(self):
        source = many_arrays("Private", 1_000_000, initializer="%ones")
        self.assert_refused(spur("run", "--max-steps=1000", stdin=source), "steps")
        run = spur("run", stdin=source, memory=600 * MEBIBYTE)
        self.assert_refused(run, "64 MB of its variables")

    def test_a_long_chain_of_unused_outputs(self):
        for count, warns in ((50, False), (200, True)):
            with tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "stages.spvasm")
                source.write_text(chained_outputs(count))
                run = spur("pipeline", source, "--out-dir", folder, stdin=b"")
            self.assertEqual(run.returncode, 0, run.stderr)
            self.assertEqual(b"limit of rounds" in run.stderr, warns, count)

    def test_a_loop_of_two_billion_trips_marked_unroll(self):
        source = module("""
            OpBranch %header
            %header = OpLabel
            %i = OpPhi %uint %zero %entry %next %body
            %result = OpPhi %uint %x %entry %square %body
            %more = OpULessThan %bool %i %huge
            OpLoopMerge %done %body Unroll
            OpBranchConditional %more %body %done
            %body = OpLabel
            %square = OpIMul %uint %result %result
            %next = OpIAdd %uint %i %one
            OpBranch %header
            %done = OpLabel""")
        self.assert_stays_small(source, "-Os")
        for flag in ("-O", "--legalize-hlsl", "--loop-unroll"):
            self.assert_stays_small(source, flag, warning="limit of 4096 trips")
        self.assert_stays_small(source, "--loop-unroll-partial=2000000000", warning="not unrolled")

    def test_the_declared_bound_drives_no_work(self):
        self.assert_stays_small(with_bound(0x3FFFFF), *RECIPES)
        self.assert_refused(spur("val", stdin=with_bound(0xFFFFFFFF)), "is over the limit")
        for command in (["dis"], ["opt", "-O", "--skip-validation", "-o", "-"]):
            self.assertEqual(spur(*command, stdin=with_bound(0xFFFFFFFF)).returncode, 0)

    def test_running_out_of_memory_is_an_error(self):
        run = spur("opt", "-O", "-o", "-", stdin=call_tree(17), memory=40 * MEBIBYTE)
        self.assert_refused(run, "out of memory")


if __name__ == "__main__":
    unittest.main()
