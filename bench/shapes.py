"""Families of shaders that tempt a tool into quadratic work, or lead it past a limit.

They are for measuring, not for running: their indexes are not bounded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

PRELUDE = """\
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(std430, set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform sampler2D image;
layout(location = 0) in vec2 uv;
#define X uint(uv.x)
#define SAMPLE(at) uint(texture(image, uv * float(at)).x)
"""

Source = Callable[[int], str]


@dataclass(frozen=True)
class Shape:
    source: Source  # A GLSL fragment shader, or assembly.
    size: int


SHAPES: dict[str, Shape] = {}


def shape(size: int) -> Callable[[Source], Source]:
    def register(source: Source) -> Source:
        SHAPES[source.__name__] = Shape(source, size)
        return source

    return register


def shader(declarations: Iterable[str], body: Iterable[str]) -> str:
    return "\n".join([PRELUDE, *declarations, "void main() {", *body, "}", ""])


def each(n: int, line: str) -> list[str]:
    """`line` for each i below n. In it, @ is i, and # is another such number."""
    return [line.replace("@", str(i)).replace("#", str((i * 7 + 1) % n)) for i in range(n)]


def state(n: int) -> list[str]:
    # glslang spells the members of a parameter's struct into the function's name.
    return ["struct S {", *each(n, "uint m@;"), "};"]


def with_state(n: int, function: str, call: str, owner: str = "S s;", s: str = "s") -> str:
    body = [owner, *each(n, f"{s}.m@ = src[X + @u];"), *each(n, call)]
    return shader([*state(n), *each(n, function)], [*body, *each(n, f"dst[@] = {s}.m@;")])


@shape(100)
def struct_inout(n: int) -> str:
    return with_state(n, "void f@(inout S s) { s.m@ += s.m# * 3u; }", "f@(s);")


@shape(100)
def struct_inout_guarded(n: int) -> str:
    function = "void f@(inout S s) { if (s.m# == 0u) return; s.m@ += src[s.m#]; }"
    return with_state(n, function, "if (src[@] != 0u) f@(s);")


@shape(100)
def struct_member_inout(n: int) -> str:
    owner = "struct T { uint first; S s; } t;"
    return with_state(n, "void f@(inout S s) { s.m@ += s.m#; }", "f@(t.s);", owner, "t.s")


@shape(100)
def struct_by_value(n: int) -> str:
    return with_state(n, "uint f@(S s) { return s.m@ * s.m#; }", "s.m@ = f@(s);")


@shape(100)
def struct_returned(n: int) -> str:
    return with_state(n, "S f@(S s) { s.m@ += s.m#; return s; }", "s = f@(s);")


@shape(100)
def struct_copies(n: int) -> str:
    body = ["S s; S t;", *each(n, "s.m@ = src[@];")]
    body += each(n, "if (src[X + @u] > 1u) t = s; else s = t; t.m@ += s.m#;")
    return shader(state(n), [*body, *each(n, "dst[@] = t.m@;")])


@shape(100)
def array_inout(n: int) -> str:
    functions = each(n, f"void f@(inout uint a[{n}]) {{ a[@] += a[#]; }}")
    body = [f"uint a[{n}];", *each(n, "a[@] = src[@];"), *each(n, "f@(a);")]
    return shader(functions, [*body, *each(n, "dst[@] = a[@];")])


def with_modes(n: int, body: Iterable[str]) -> str:
    shade = ["uint shade(uint mode, uint x) {", *body, "return x; }"]
    return shader(shade, each(n, "dst[@] = shade(@u, X);"))


@shape(100)
def modes_by_if(n: int) -> str:
    return with_modes(n, each(n, "if (mode == @u) x = x * 3u + src[@];"))


@shape(100)
def modes_by_select(n: int) -> str:
    return with_modes(n, each(n, "if (mode == @u) x = x * x + @u;"))


@shape(100)
def modes_by_return(n: int) -> str:
    return with_modes(n, each(n, "if (mode == @u) return x + src[@];"))


@shape(100)
def modes_by_switch(n: int) -> str:
    return with_modes(n, ["switch (mode) {", *each(n, "case @u: x += src[@]; break;"), "}"])


def call_chain(n: int, body: str) -> str:
    functions = ["uint f0(uint x, bool b) { return x * 3u + SAMPLE(x); }"]
    for i in range(1, n):
        functions.append(f"uint f{i}(uint x, bool b) {{ {body.replace('NEXT', f'f{i - 1}')} }}")
    return shader(functions, [f"dst[X] = f{n - 1}(X, true);"])


@shape(300)
def plain_chain(n: int) -> str:
    return call_chain(n, "return NEXT(src[x], b) + 1u;")


@shape(20)
def vanishing_tree(n: int) -> str:
    """The code folds away at each level, but its debug information doubles."""
    levels = [f"uint f{i + 1}(uint x) {{ uint y = f{i}(x); return f{i}(y); }}" for i in range(n)]
    return shader(["uint f0(uint x) { return x; }", *levels], [f"dst[X] = f{n}(X);"])


@shape(1500)
def aliases_of_one_value(n: int) -> str:
    """With debug information, each alias is a use that is none of the code's."""
    return shader([], ["uint x = X + 1u;", *each(n, "dst[@] = x * @u;"), *each(n, "uint a@ = x;")])


@shape(300)
def guarded_chain(n: int) -> str:
    return call_chain(n, "if (b) return NEXT(x ^ 5u, true) + 1u; return src[x];")


@shape(300)
def branching_chain(n: int) -> str:
    return call_chain(n, "if (x > 3u) x = NEXT(src[x], b); return x + 1u;")


@shape(90)
def looping_chain(n: int) -> str:
    return call_chain(n, "for (uint k = 0u; k < src[x]; ++k) x += NEXT(k, b); return x;")


def with_registers(n: int, body: Iterable[str]) -> str:
    return shader([], [*each(n, "uint r@ = src[X + @u];"), *body, *each(n, "dst[@] = r@;")])


@shape(200)
def registers_in_switch(n: int) -> str:
    loop = "for (uint k = 0u; k < src[0]; ++k) switch (src[k]) {"
    return with_registers(n, [loop, *each(n, "case @u: r@ += r#; break;"), "}"])


@shape(200)
def registers_falling_through(n: int) -> str:
    return with_registers(n, ["switch (src[X]) {", *each(n, "case @u: r@ += r#;"), "}"])


@shape(200)
def registers_with_breaks(n: int) -> str:
    steps = each(n, "r@ += r#; if (r@ == 0u) break;")
    return with_registers(n, ["for (uint k = 0u; k < src[0]; ++k) {", *steps, "}"])


@shape(90)
def registers_in_nest(n: int) -> str:
    return with_registers(n, [*each(n, "if (src[@] > X) { r@ += r#;"), "}" * n])


@shape(200)
def registers_in_sequence(n: int) -> str:
    return with_registers(n, each(n, "if (src[@] > X) r@ += SAMPLE(r#);"))


@shape(800)
def fall_through(n: int) -> str:
    cases = each(n, "case @u: x = x * 3u + SAMPLE(@);")
    return shader([], ["uint x = X; switch (src[X]) {", *cases, "} dst[X] = x;"])


@shape(800)
def wide_switch(n: int) -> str:
    cases = each(n, "case @u: x = x * 3u + src[@]; break;")
    return shader([], ["uint x = X; switch (src[X]) {", *cases, "} dst[X] = SAMPLE(x);"])


@shape(500)
def many_returns(n: int) -> str:
    steps = each(n, "x += SAMPLE(@); if (x == @u) return src[x];")
    return shader(["uint f(uint x) {", *steps, "return x; }"], ["dst[X] = f(X);"])


@shape(200)
def returns_from_loops(n: int) -> str:
    loops = each(n, "uint v@ = src[x]; for (uint k = 0u; k < v@; ++k) if (src[k] == x) return k;")
    function = ["uint f(uint x) {", *loops, *each(n, "x += v@;"), "return x; }"]
    return shader(function, ["dst[X] = f(X);"])


@shape(500)
def many_discards(n: int) -> str:
    return shader([], each(n, "if (src[@] == X) discard; dst[@] = SAMPLE(@);"))


@shape(400)
def many_continues(n: int) -> str:
    steps = each(n, "x += src[x]; if (x == @u) continue; if (x == k) break;")
    return shader([], ["uint x = X; for (uint k = 0u; k < x; ++k) {", *steps, "} dst[0] = x;"])


@shape(300)
def many_loops(n: int) -> str:
    loops = each(n, "for (uint k = 0u; k < 16u; ++k) if (src[0] > 1u) x += src[k] * src[@];")
    return shader([], ["uint x = X;", *loops, "dst[0] = x;"])


@shape(90)
def nested_loops(n: int) -> str:
    loops = each(n, "[[unroll]] for (uint k@ = 0u; k@ < 2u; ++k@) { x += src[k@];")
    return shader([], ["uint x = X;", *loops, "}" * n, "dst[0] = x;"])


@shape(100)
def many_unrolls(n: int) -> str:
    loop = "[[unroll]] for (uint k = 0u; k < 1000u; ++k) if (k != @u) x = x * 3u + src[x + k];"
    return shader([], ["uint x = X;", *each(n, loop), "dst[X] = x;"])


@shape(300)
def unrolls_in_unroll(n: int) -> str:
    inner = each(n, "[[unroll]] for (uint j = 0u; j < 3u; ++j) if (j != k) x += src[x + j];")
    outer = "[[unroll]] for (uint k = 0u; k < 6u; ++k) {"
    return shader([], ["uint x = X;", outer, *inner, "}", "dst[0] = x;"])


@shape(400)
def fills_of_one_array(n: int) -> str:
    fill = "if (X > @u) { for (uint k = 0u; k < 8u; ++k) a[k] = src[k] + @u; dst[@] = a[X]; }"
    return shader([], ["uint a[8];", *each(n, fill)])


@shape(400)
def bounds_by_returns(n: int) -> str:
    test = "if (x >= y || y > @u + src[0]) return; dst[@] = min(x, y - 1u);"
    return shader([], ["uint x = X, y = src[1];", *each(n, test)])


@shape(400)
def retries(n: int) -> str:
    again = "x += SAMPLE(x); if (x < src[@]) continue;"
    return shader([], ["uint x = X;", "for (;;) {", *each(n, again), "break;", "}", "dst[0] = x;"])


@shape(1000)
def long_expression(n: int) -> str:
    return shader([], ["uint x = X;", *each(n, "x = (x + @u) * src[1] ^ x;"), "dst[0] = x;"])


@shape(1000)
def many_stores(n: int) -> str:
    return shader([], each(n, "dst[@] = dst[#] + src[0];"))


@shape(500)
def many_callers(n: int) -> str:
    function = "uint f(uint x) { if (x > 1u) return src[x]; return SAMPLE(x); }"
    return shader([function], each(n, "dst[@] = f(X + @u);"))


@shape(25)
def many_parameters(n: int) -> str:
    function = ["void f(", ",".join(each(n, "inout uint p@")), ") {", *each(n, "p@ += p#;"), "}"]
    return shader(
        function,
        [*each(n, "uint r@ = src[@];"), f"f({','.join(each(n, 'r@'))});"] + each(n, "dst[@] = r@;"),
    )


@shape(500)
def many_globals(n: int) -> str:
    return shader(
        each(n, "uint g@;") + each(n, "void f@() { g@ = g# + X; }"), each(n, "f@(); dst[@] = g@;")
    )


@shape(500)
def many_resources(n: int) -> str:
    images = each(n, "layout(set = 1, binding = @) uniform sampler2D t@[2];")
    return shader(images, each(n, "dst[@] = uint(texture(t@[1], uv).x);"))


@shape(1000)
def wide_buffer(n: int) -> str:
    block = ["layout(set = 1, binding = 0) buffer B {", *each(n, "uint m@;"), "} b;"]
    return shader(block, each(n // 2, "b.m@ = b.m# + X;"))


@shape(500)
def many_spec_constants(n: int) -> str:
    constants = ["layout(constant_id = 0) const uint c0 = 1u;"]
    constants += (f"const uint c{i + 1} = c{i} + {i}u;" for i in range(n))
    return shader(constants, each(n, "dst[@] = c@;"))


@shape(500)
def constant_table(n: int) -> str:
    table = [f"const uint table[{n}] = uint[](", ",".join(each(n, "#u")), ");"]
    return shader(table, each(n, "dst[@] = table[src[@]];"))


DECLARATIONS = """\
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%fn = OpTypeFunction %void
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%Buffer_ptr = OpTypePointer StorageBuffer %Buffer
%word_ptr = OpTypePointer StorageBuffer %uint
%local_ptr = OpTypePointer Function %uint
%buffer = OpVariable %Buffer_ptr StorageBuffer"""
WORD = "%p = OpAccessChain %word_ptr %buffer %zero %zero"


def module(
    annotations: Iterable[str], rest: Iterable[str], entries: Iterable[str] = ("main",)
) -> str:
    lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
    lines += (f'OpEntryPoint GLCompute %{name} "{name}" %buffer' for name in entries)
    lines += (f"OpExecutionMode %{name} LocalSize 1 1 1" for name in entries)
    return "\n".join([*lines, *annotations, DECLARATIONS, *rest, ""])


def function(name: str, body: Iterable[str], control: str = "None") -> str:
    head = [f"%{name} = OpFunction %void {control} %fn", f"%{name}_entry = OpLabel"]
    return "\n".join([*head, *body, "OpReturn", "OpFunctionEnd"])


def chain(n: int, first: str, line: str) -> list[str]:
    """In `line`, @ is the link's number and # that of the one before it."""
    return [first, *(line.replace("@", str(i)).replace("#", str(i - 1)) for i in range(1, n + 1))]


@shape(1000)
def entry_points_with_one_output(n: int) -> str:
    lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
    lines += each(n, 'OpEntryPoint Vertex %main@ "main@" %result')
    lines += ["OpDecorate %result Location 0", DECLARATIONS]
    lines += ["%result_ptr = OpTypePointer Output %uint", "%result = OpVariable %result_ptr Output"]
    return "\n".join([*lines, *each(n, function("main@", [])), ""])


ARRAYS = """\
%two = OpConstant %uint 2
%Pair = OpTypeArray %uint %two
%pair_in = OpTypePointer Input %Pair
%pair_out = OpTypePointer Output %Pair
%word_in = OpTypePointer Input %uint
%word_out = OpTypePointer Output %uint"""


def two_stages(n: int, header: Iterable[str], first: Iterable[str], second: Iterable[str]) -> str:
    """N arrays pass from %first to %second. OUTS and INS list them."""
    text = "\n".join(["OpCapability Tessellation", "OpMemoryModel Logical GLSL450", *header])
    text = text.replace("OUTS", " ".join(each(n, "%out@")))
    lines = [text.replace("INS", " ".join(each(n, "%in@")))]
    lines += (f"OpDecorate %{it}{i} Location {2 * i}" for i in range(n) for it in ("in", "out"))
    lines += [DECLARATIONS, ARRAYS]
    lines += each(n, "%in@ = OpVariable %pair_in Input\n%out@ = OpVariable %pair_out Output")
    return "\n".join([*lines, function("first", first), function("second", second), ""])


@shape(100)
def indexed_varyings(n: int) -> str:
    header = [
        'OpEntryPoint Vertex %first "first" %buffer OUTS',
        'OpEntryPoint Fragment %second "second" %buffer INS',
        "OpExecutionMode %second OriginUpperLeft",
        *each(n, "OpDecorate %in@ Flat"),
    ]
    write = """%x@ = OpAtomicIAdd %uint %p %one %zero %one
        %y@ = OpAtomicIAdd %uint %p %one %zero %one
        %pair@ = OpCompositeConstruct %Pair %x@ %y@
        OpStore %out@ %pair@"""
    read = """%at@ = OpAccessChain %word_in %in@ %index
        %value@ = OpLoad %uint %at@
        %old@ = OpAtomicIAdd %uint %q %one %zero %value@"""
    start = [WORD.replace("%p", "%q"), "%index = OpLoad %uint %q"]
    return two_stages(n, header, [WORD, *each(n, write)], [*start, *each(n, read)])


@shape(300)
def chained_control_outputs(n: int) -> str:
    """Each output is unused once the next has gone."""
    header = [
        'OpEntryPoint TessellationControl %first "first" OUTS',
        'OpEntryPoint TessellationEvaluation %second "second" INS',
        "OpExecutionMode %first OutputVertices 2",
        "OpExecutionMode %second Triangles",
    ]
    link = """%from@ = OpAccessChain %word_out %out# %one
        %value@ = OpLoad %uint %from@
        %to@ = OpAccessChain %word_out %out@ %zero
        OpStore %to@ %value@"""
    return two_stages(n, header, chain(n - 1, "", link), [])


@shape(600)
def inputs_of_one_wide_block(n: int) -> str:
    inputs = " ".join(each(n, "%in@"))
    lines = ["OpCapability SampleRateShading", "OpMemoryModel Logical GLSL450"]
    lines += [
        f'OpEntryPoint Fragment %main "main" {inputs}',
        "OpExecutionMode %main OriginUpperLeft",
    ]
    lines += ["OpDecorate %Wide Block", *each(n, "OpMemberDecorate %Wide @ Flat")]
    lines += (f"OpDecorate %in{i} Location {i * n}" for i in range(n))
    lines += [DECLARATIONS, "%Wide = OpTypeStruct" + " %uint" * n]
    lines += ["%Wide_ptr = OpTypePointer Input %Wide", "%part_ptr = OpTypePointer Input %uint"]
    lines += each(n, "%in@ = OpVariable %Wide_ptr Input")
    reads = each(n, "%p@ = OpAccessChain %part_ptr %in@ %zero\n%v@ = OpLoad %uint %p@")
    return "\n".join([*lines, function("main", reads), ""])


@shape(500)
def shared_library(n: int) -> str:
    """N entry points that all reach the same N functions."""
    first = function("h0", [WORD, "OpStore %p %one"], "DontInline")
    body = ["%p@ = OpAccessChain %word_ptr %buffer %zero %one", "%v@ = OpLoad %uint %p@"]
    body += ["%c@ = OpFunctionCall %void %h#", "OpStore %p@ %v@"]
    functions = chain(n, first, function("h@", body, "DontInline"))
    functions += each(n, function("main@", [f"%r@ = OpFunctionCall %void %h{n}"]))
    return module([], functions, each(n, "main@"))


@shape(1000)
def relaxed_struct(n: int) -> str:
    body = ["%s = OpVariable %S_ptr Function", WORD]
    body += each(n, "%v@ = OpAtomicIAdd %uint %p %one %zero %one")
    body += each(n, "%q@ = OpAccessChain %local_ptr %s %k@\nOpStore %q@ %v@")
    body += each(n, "%w@ = OpLoad %uint %q#\n%x@ = OpAtomicIAdd %uint %p %one %zero %w@")
    rest = ["%S = OpTypeStruct" + " %uint" * n, "%S_ptr = OpTypePointer Function %S"]
    annotations = each(n, 'OpMemberName %S @ "m@"')
    annotations += each(n, "OpMemberDecorate %S @ RelaxedPrecision")
    return module(
        annotations, [*rest, *each(n, "%k@ = OpConstant %uint @"), function("main", body)]
    )


@shape(1000)
def equal_names(n: int) -> str:
    body = [WORD, *chain(n, "%v0 = OpLoad %uint %p", "%v@ = OpIMul %uint %v# %v#")]
    names = each(n, 'OpName %v@ "same"') + each(n, 'OpName %p "name@"')
    return module(names, [function("main", [*body, f"OpStore %p %v{n}"])])


@shape(1000)
def equal_declarations(n: int) -> str:
    types = each(n, "%S@ = OpTypeStruct %uint\n%k@ = OpConstant %uint 7")
    body = each(n, "%s@ = OpCompositeConstruct %S@ %k@\n%v@ = OpCompositeExtract %uint %s@ 0")
    return module([], [*types, function("main", [WORD, *body, *each(n, "OpStore %p %v@")])])


@shape(1000)
def decoration_group(n: int) -> str:
    group = ["OpDecorate %group RelaxedPrecision", "%group = OpDecorationGroup"]
    body = [WORD, *chain(n, "%v0 = OpLoad %uint %p", "%v@ = OpIMul %uint %v# %v#")]
    annotations = [*group, *each(n, "OpGroupDecorate %group %v@")]
    return module(annotations, [function("main", [*body, f"OpStore %p %v{n}"])])


@shape(1000)
def pointer_copies(n: int) -> str:
    first = "%q0 = OpAccessChain %word_ptr %buffer %zero %zero"
    link = "%q@ = OpAccessChain %word_ptr %q#\n%v@ = OpLoad %uint %q@\nOpStore %q# %v@"
    return module([], [function("main", chain(n, first, link))])


@shape(1000)
def insert_chain(n: int) -> str:
    types = [f"%n = OpConstant %uint {n + 1}", "%A = OpTypeArray %uint %n"]
    link = "%v@ = OpAtomicIAdd %uint %p %one %zero %one\n%a@ = OpCompositeInsert %A %v@ %a# @"
    reads = each(
        n, f"%e@ = OpCompositeExtract %uint %a{n} @\n%x@ = OpAtomicIAdd %uint %p %one %zero %e@"
    )
    return module(
        [], [*types, function("main", [WORD, *chain(n, "%a0 = OpUndef %A", link), *reads])]
    )


@shape(1000)
def block_chain(n: int) -> str:
    first = f"{WORD}\n%v0 = OpLoad %uint %p\nOpBranch %b0\n%b0 = OpLabel"
    link = "OpBranch %b@\n%b@ = OpLabel\n%v@ = OpPhi %uint %v# %b#\nOpStore %p %v@"
    return module([], [function("main", chain(n, first, link))])


@shape(1000)
def unreachable_sources(n: int) -> str:
    body = ["%bit = OpVariable %local_ptr Function", WORD, "%x = OpLoad %uint %p"]
    body += ["OpSelectionMerge %end None", "OpSwitch %x %end 0 %set"]
    body += ["%set = OpLabel", "OpStore %bit %one", "OpBranch %end"]
    body += each(n, "%dead@ = OpLabel\nOpBranch %end")
    body += ["%end = OpLabel", "%y = OpLoad %uint %bit", "OpStore %p %y"]
    return module([], [function("main", body)])


@shape(500)
def nested_arrays(n: int) -> str:
    types = chain(n, "%T0 = OpTypeArray %uint %one", "%T@ = OpTypeArray %T# %one")
    types += each(n, "%P@ = OpTypePointer Function %T@")
    body = each(n, "%v@ = OpVariable %P@ Function") + each(
        n, "%l@ = OpLoad %T@ %v@\nOpStore %v@ %l@"
    )
    return module([], [*types, function("main", body)])


@shape(20)
def call_tree(n: int) -> str:
    """Inlining all of it would double the code N times."""
    leaf = function("f0", [WORD, "%old = OpAtomicIAdd %uint %p %one %zero %one"])
    calls = ["%a@ = OpFunctionCall %void %f#", "%b@ = OpFunctionCall %void %f#"]
    return module([], chain(n, leaf, function("f@", calls)), [f"f{n}"])
