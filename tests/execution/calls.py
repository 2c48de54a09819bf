#!/usr/bin/env python3
"""Runs the recipes on seeded shaders whose calls are large enough to get special treatment.

One function is called with many constant modes, and a large struct is passed around.
"""

from __future__ import annotations

import random
import sys
import tempfile
from pathlib import Path

from compare import Shader, option_parser, tools_and_seeds

MODES = 10
SHADER = """\
#version 460
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) readonly buffer Src {{ int src[]; }};
layout(std430, set = 0, binding = 1) writeonly buffer Dst {{ int dst[]; }};
struct State {{ int a[16]; int n; }};
struct Pair {{ State first; State second; }};
int shade(int mode, bool odd, int x) {{ int y = x ^ 5; {modes} return x + y; }}
void bump(inout State s, int k) {{ s.a[3] += k; if (s.a[1] > k) return; s.n += s.a[3]; }}
void twice(inout State s) {{ bump(s, s.n); s.a[1] -= 3; bump(s, 7); }}
void blend(inout State s, State old) {{ s.a[2] += 1; s.n += old.a[2]; }}
void swap(inout State s, inout State t) {{ s.n += 1; t.a[0] += t.n; s.a[4] ^= t.a[0]; }}
State next(State s) {{ s.a[5] += s.n; return s; }}
int fold(State s) {{ int h = s.n; for (int i = 0; i < 16; ++i) h = h * 31 + s.a[i]; return h; }}
void main() {{
  int id = int(gl_WorkGroupID.x), x = src[id];
  State s, t;
  for (int i = 0; i < 16; ++i) s.a[i] = src[id + i] & 255;
  s.n = x & 15;
  t = s;
  Pair p = Pair(s, t);
  {calls}
  dst[id] = x + fold(s) + 3 * fold(t) + 5 * fold(p.first) + 7 * fold(p.second);
}}
"""


class Calls:
    def __init__(self, seed: int) -> None:
        self.pick = random.Random(seed).choice

    def condition(self) -> str:
        mode = f"mode {self.pick(['==', '==', '<', '!='])} {self.pick(range(MODES))}"
        varying = f"(x & {self.pick('137')}) == 1"
        both = [f"{mode} && {varying}", f"{varying} || {mode}", f"{mode} && src[y & 15] > x"]
        return self.pick([mode, mode, mode, "odd", varying, *both])

    def statement(self, depth: int, jumps: list[str]) -> str:
        work = self.pick(["x = x * 3 + y;", "y += src[x & 63];", "x ^= mode * 9;", "y -= x >> 3;"])
        if depth == 0:
            return work

        def block(*more: str) -> str:
            inner = " ".join(self.statement(depth - 1, [*jumps, *more]) for _ in range(2))
            return f"{{ {inner} }}"

        i, bound = f"i{depth}", self.pick(["mode", "(y & 3)"])
        forms = [
            lambda: work,
            lambda: f"if ({self.condition()}) {block()}",
            lambda: f"if ({self.condition()}) {block()} else {block()}",
            lambda: f"if ({self.condition()}) {{ {work} {self.pick(jumps)} }}",
            lambda: (
                f"for (int {i} = 0, n = {bound}; {i} < n; ++{i}) {block('break;', 'continue;')}"
            ),
            lambda: (
                f"switch (mode) {{ case 1: {block('break;')} case 2: case 5: {work} break; "
                f"default: {block('break;')} }}"
            ),
        ]
        return self.pick(forms)()

    def passing(self) -> str:
        one, other = (self.pick(["s", "s", "t", "p.first", "p.second"]) for _ in range(2))
        call = self.pick(
            [
                f"bump({one}, x & 63);",
                f"twice({one});",
                f"blend({one}, {other});",
                f"swap({one}, {other});",
                f"{one} = next({other});",
                f"{{ State u = {one}; u.n += 2; x += {other}.n; {one} = u; }}",
                f"do {{ State u = {one}; ++u.a[7]; if ((x & 2) == 0) break; {one} = u; }} "
                "while (false);",
            ]
        )
        return (
            self.pick(["", "", "if ((x & 4) == 0) ", "for (int i = 0; i < (x & 3); ++i) "]) + call
        )

    def shader(self) -> str:
        modes = "\n".join(self.statement(2, ["return x - y;"]) for _ in range(12))
        calls = [
            f"x += shade({mode}, {self.pick(['true', 'false', 'x > 9'])}, x); {self.passing()}"
            for mode in range(MODES)
        ]
        return SHADER.format(modes=modes, calls="\n  ".join(calls))


class ManyModes(Calls):
    """So many modes that the function is first narrowed to ranges of them."""

    modes = range(-30, 50)

    def arm(self) -> str:
        mode, work = self.pick(self.modes), self.statement(0, [])
        first, second, third = (f"case {mode + step}:" for step in (0, 7, 31))
        return self.pick(
            [
                f"if (mode == {mode}) {work}",
                f"if ({mode} == mode) {{ {work} return x; }}",
                f"if (mode != {mode}) {{}} else if (odd) {work}",
                f"if (mode > {mode} && mode <= {mode + 3}) {work}",
                f"if (uint(mode) > {mode & 0xFFFFFFFF}u && mode < {mode + 2}) {work}",
                f"switch (mode) {{ {first} {work} {second} y += 3; break; {third} x ^= y; }}",
                f"if (mode == {mode}) for (int i = 0; i < (y & 3); ++i) {work}",
            ]
        )

    def shader(self) -> str:
        cases = (
            f"case {mode}: x += src[{mode & 63}]; {self.pick(['break;', ''])}"
            for mode in self.modes
        )
        arms = [*(self.arm() for _ in range(60)), "switch (mode) {", *cases, "}"]
        calls = (f"x += shade({mode}, x > 9, x);" for mode in self.modes)
        return SHADER.format(modes="\n".join(arms), calls="\n  ".join(calls))


def main() -> int:
    tools, seeds = tools_and_seeds(option_parser(__doc__, programs=5).parse_args())
    differing = 0
    with tempfile.TemporaryDirectory(dir=tools.build) as folder:
        for seed in seeds:
            source = (Calls if seed % 5 < 3 else ManyModes)(seed).shader()
            shader = Shader("calls", source, "vulkan1.2", compiler_flags=("-gV",) * (seed % 2))
            module = tools.compile(shader, Path(folder))
            expected = tools.execute(module.read_bytes())
            for flag in ("-O", "-Os"):
                if tools.execute(tools.optimize(module, shader.env, [flag])) != expected:
                    differing += 1
                    print(f"FAIL {flag}, seed {seed}\n{source}")
    print(f"{len(seeds)} shaders, {differing} differences")
    return min(differing, 1)


if __name__ == "__main__":
    sys.exit(main())
