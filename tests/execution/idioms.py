#!/usr/bin/env python3
"""Runs the recipes on seeded shaders full of what general random programs seldom hold: tests that
ranges nearly decide, local copies of memory that may change, loops of one trip, and vectors that
are computed lane by lane."""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from compare import Shader, Tools, faults_of

SHADER = """\
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 4) in;
struct Item {{ int key; int parts[3]; }};
layout(std430, set = 0, binding = 0) readonly buffer Src {{ int src[]; }};
layout(std430, set = 0, binding = 1) buffer Dst {{ int dst[16][8]; Item items[16][2]; }};
layout(push_constant) uniform Pushed {{ int p; int q; }};
int pick(int table[8], int at) {{ return table[at & 7]; }}
void main() {{
  int id = int(gl_GlobalInvocationID.x), lane = int(gl_LocalInvocationID.x), s = 1;
  int x = src[id], y = (src[id + 16] & 31) - 8, z = src[id + 32];
  for (int i = 0; i < 8; ++i) dst[id][i] = src[id * 8 + i];
  for (int i = 0; i < 2; ++i) items[id][i] = Item(x + i, int[3](y, z + i, id));
  {statements}
  dst[id][0] = s;
}}
"""


class Idioms:
    def __init__(self, seed: int) -> None:
        self.pick = random.Random(seed).choice
        self.names = ["x", "y", "y", "z", "lane", "lane"]

    def number(self) -> str:
        return str(self.pick([-8, -1, 0, 0, 1, 2, 3, 4, 7, 8, 15, 16, 23, 2**31 - 1, 1 - 2**31]))

    def value(self, depth: int = 2) -> str:
        if depth == 0:
            return self.pick(self.names)
        a, b, power = self.value(depth - 1), self.value(depth - 1), self.pick([1, 2, 4, 8])
        return self.pick(
            [
                a,
                a,
                f"({a} & {self.number()})",
                f"({a} {self.pick('+-*|^')} {self.pick([b, self.number()])})",
                f"({a} {self.pick(['>>', '<<'])} {self.pick(['1', '3', '28', 'lane'])})",
                f"({a} / {power})",
                f"(({a} & 63) % {power})",
                f"int(uint({a}) {self.pick(['%', '/', '>>'])} {power + 1}u)",
                f"{self.pick(['min', 'max'])}({a}, {self.pick([b, self.number()])})",
                f"clamp({a}, {self.pick([-8, -1, 0])}, {self.pick([0, 3, 7, 23])})",
                f"abs({a})",
                f"({self.test(depth - 1)} ? {a} : {b})",
            ]
        )

    def test(self, depth: int = 1) -> str:
        left, right = (
            self.value(depth),
            self.pick([self.number(), self.number(), self.value(0), "p"]),
        )
        cast = self.pick(["", "", "uint"])
        test = f"{cast}({left}) {self.pick(['<', '<=', '>', '>=', '==', '!='])} {cast}({right})"
        if depth == 0:
            return test
        return self.pick([test, test, f"!({test})", f"{test} && {self.test(0)}",
                          f"{test} || {self.test(0)}"])  # fmt: skip

    def note(self) -> str:
        return f"s = s * 31 + {self.value()};"

    def statement(self, depth: int) -> str:
        if depth == 0:
            return self.note()
        return self.pick([self.branch, self.branch, self.loop, self.switch])(depth - 1)

    def branch(self, depth: int) -> str:
        arms = self.statement(depth), self.statement(depth)
        return f"if ({self.test()}) {{ {self.note()} {arms[0]} }} else {{ {arms[1]} }}"

    def loop(self, depth: int) -> str:
        head = self.pick(
            [
                "int # = 0; # < 8; ++#",
                "int # = 7; # >= 0; --#",
                "int # = 1; # != 8; ++#",
                "int # = lane; # < 4; # += 4",
                "int # = lane; # <= 4; # += 4",
                "int # = 0; # < (y & 1); ++#",
                "int # = lane; # <= y; # += 4",
                "int # = 16; # > 0; # >>= 1",
                "int # = 2147483645; # != -2147483646; ++#",
                "int # = 1; # < 20; # += (s & 1) + 1",
            ]
        )
        counter = f"i{depth}"
        self.names += [counter] * 4
        body = self.branch(depth)
        del self.names[-4:]
        start, test, step = head.replace("#", counter).split(";")
        if step == f" ++{counter}" and self.pick([False, True]):
            return f"{{ {start}; do {{ {body} }} while ({step}, {test}); }}"
        return f"for ({start};{test};{step}) {{ {body} }}"

    def switch(self, depth: int) -> str:
        ends = ["break;", "break;", "break;", ""]
        cases = (f"case {n}: {self.statement(depth)} {self.pick(ends)}" for n in (0, 1, 2, 3, 9))
        selector = self.pick([self.value(), "lane", f"{self.value(1)} & 3"])
        return f"switch ({selector}) {{ {' '.join(cases)} default: s += 5; }}"

    def copy(self) -> str:
        fill = self.pick(
            [
                "t = dst[id];",
                "for (int i = 0; i < 8; ++i) t[i] = dst[id][i];",
                "for (int i = 0; i < 8; ++i) t[i] = dst[id][7 - i];",
                "for (int i = 7; i >= 0; --i) t[i] = dst[id][i];",
                "for (int i = 0; i < 7; ++i) t[i] = dst[id][i]; t[7] = 3;",
                "for (int i = 0; i < 8; ++i) { t[i] = dst[id][i]; dst[id][1] += 1; }",
                "t = int[8](3, 1, 4, 1, 5, 9, 2, 6);",
                " ".join(f"t[{i}] = {self.pick([i, i, 2])};" for i in range(8)),
            ]
        )
        write = self.pick(["", "", "dst[id][y & 7] += 9;", "if (x > 0) dst[id][2] = s;",
                           "items[id][0].parts[1] = s;", "t[lane] = 4;"])  # fmt: skip
        read = self.pick(
            [
                "s += t[x & 7];",
                "s += pick(t, y);",
                "s += u[x & 1].parts[y & 1];",
                "Item one = u[y & 1]; s += one.key + one.parts[lane & 1];",
            ]
        )
        use = self.pick([f"{write} {read}", f"{read} {write}"])
        use = self.pick([use, f"for (int k = 0; k < lane; ++k) {{ {use} }}"])
        return f"{{ int t[8]; {fill} Item u[2] = items[id]; {use} }}"

    def one_trip(self) -> str:
        leave = self.pick(["continue;", "if (y > 3) continue; break;"])
        inner = self.pick(
            [leave, f"switch (y & 1) {{ case 0: s ^= 9; {leave} default: s++; }} break;"]
        )
        body = f"switch (x & 3) {{ case 1: {self.note()} {inner} case 2: s *= 7; }} {self.note()}"
        body = self.pick(
            [body, body, "switch (z & 1) { case 0: s++; continue; default: continue; }"]
        )
        return self.pick(
            [
                f"do {{ {body} }} while (false);",
                f"[[unroll]] for (int i = 0; i < 2; ++i) {{ {body} }}",
            ]
        )

    def lanes(self) -> str:
        def lane(form: str, name: str) -> str:
            return form.replace("#", self.pick([name] * 5 + ["x"]))

        form = self.pick(["a.# * b.#", "b.# - a.# * 3.0", "a.# * float(y)", "max(a.#, b.#) + a.#",
                          "a.# < b.# ? a.# : 2.0", "float(int(a.#) & 5)"])  # fmt: skip
        vector = f"vec3({', '.join(lane(form, name) for name in 'xyz')})"
        total = " + ".join(lane(self.pick(["a.# * b.#", "b.# * a.#"]), name) for name in "xyz")
        return f"""{{
    vec3 a = vec3(ivec3(x, y, z) & 15), b = vec3(ivec3(s, z, id) & 7);
    ivec3 r = ivec3({vector} * float(lane) * b * float(y));
    s += r.x + 3 * r.y + 5 * r.z + int({total}); }}"""

    def source(self) -> str:
        kinds: list[Callable[[], str]] = [lambda: self.statement(2), self.copy] * 4
        kinds += [self.one_trip, self.lanes] * 2
        return SHADER.format(statements="\n  ".join(write() for write in kinds))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--glslang", type=Path, required=True)
    parser.add_argument("--driver", type=Path, required=True, help="the driver's manifest")
    parser.add_argument("--seed", type=int, default=0, help="that of the first shader")
    parser.add_argument("--programs", type=int, default=6, help="how many shaders")
    options = parser.parse_args()

    tools = Tools(options.build.resolve(), options.glslang, options.driver)
    failures = 0
    for seed in range(options.seed, options.seed + options.programs):
        shader = Shader("idioms", Idioms(seed).source(), f"vulkan1.{1 + seed % 2}")
        with tempfile.TemporaryDirectory(dir=tools.build) as folder:
            if faults := list(faults_of(shader, ["-O", "-Os"], tools, Path(folder))):
                failures += 1
                print(f"FAIL seed {seed}", *faults, shader.source, sep="\n")
    print(f"{options.programs} shaders, {failures} with faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
