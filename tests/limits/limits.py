#!/usr/bin/env python3
"""Small inputs that declare or imply huge amounts of work get an answer in little memory."""

import resource
import struct
import subprocess
import sys
import unittest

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


def module(body, functions="", variables=""):
    return f"""{PREAMBLE}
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

    def test_a_call_tree_that_doubles_forty_times(self):
        for flag in ("-O", "--legalize-hlsl", "--inline-entry-points-exhaustive"):
            run = spur("opt", flag, "-o", "-", stdin=call_tree(40))
            self.assert_refused(run, "would grow the module past")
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
        run = spur("opt", "-O", "-o", "-", stdin=call_tree(19), memory=40 * MEBIBYTE)
        self.assert_refused(run, "out of memory")


if __name__ == "__main__":
    unittest.main()
