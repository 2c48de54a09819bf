#!/usr/bin/env python3
"""Runs each loop pass on seeded loops of the kind that it transforms, and compares the results.

General random programs seldom give these passes work, so a pass that changes too few of the
shaders fails too.
"""

from __future__ import annotations

import os
import random
import struct
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from compare import Shader, Tools, option_parser, tools_and_seeds

TO_SSA = ["--ssa-rewrite", "--eliminate-dead-code-aggressive"]
OP_LOOP_MERGE, OP_SELECTION_MERGE = 246, 247
SHADER_CAPABILITY, KERNEL_CAPABILITY = (struct.pack("2HI", 17, 2, number) for number in (1, 6))
ARRAYS = "abcd"
SHADER = """\
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) readonly buffer Src {{ int src[]; }};
layout(std430, set = 0, binding = 1) writeonly buffer Dst {{ int dst[]; }};
layout(push_constant) uniform Pushed {{ int p; int q; }};
void main() {{
  int id = int(gl_WorkGroupID.x), a[48], b[48], c[48], d[48];
  for (int i = 0; i < 48; ++i) {{
    int word = src[id * 48 + i];
    a[i] = word; b[i] = word + i; c[i] = word * 3 - i; d[i] = word ^ (i * i);
  }}
  int x = src[id], y = src[id + 4], n = src[id + 8] & 7, s = 1, t = 2;
  bool odd = (x & 1) != 0, big = p > 1;
  {loops}
  for (int i = 0; i < 48; ++i) s = s * 31 + a[i] + 3 * b[i] + 5 * c[i] + 7 * d[i];
  dst[id * 2] = s;
  dst[id * 2 + 1] = t;
}}
"""


class Loops:
    """Every counter stays between 0 and 12, so that the subscripts are in bounds."""

    def __init__(self, seed: int, has_switches: bool = True) -> None:
        self.has_switches = has_switches
        self.pick = random.Random(seed).choice

    def head(self) -> str:
        return self.pick(
            [
                "int i = 0; i < 8; ++i",
                "int i = 1; i <= 11; i += 2",
                "int i = 9; i > 0; --i",
                "int i = 12; i != 0; i -= 3",
                "int i = 0; i < n; ++i",
            ]
        )

    def element(self, arrays: str = ARRAYS) -> str:
        index = self.pick(["i + 2"] * 4 + ["i + 1", "i + 3", "2 * i", "2 * i + 1", "20 - i", "40"])
        return f"{self.pick(arrays)}[{index}]"

    def assignment(self) -> str:
        target = self.pick([self.element(), self.element(), self.element(), "s", "t"])
        source = self.pick([self.element(), self.element(), "i", "x * y + i"])
        return f"{target} = {target} * 3 + {source};"

    def statement(self) -> str:
        work = self.assignment()
        return self.pick(
            [
                work,
                f"if ((s & 3) == 1) {{ {work} continue; }}",
                f"if (((t + i) & 7) == 2) {{ {work} break; }}",
                f"[[unroll]] for (int j = 0; j < 3; ++j) {{ {work} t += j * (x + p); }}",
                f"if (y != 0) t += (x & 255) / (y & 255 | 1) + {self.element()};",
            ]
        )

    def any_loop(self, extra: str = "") -> str:
        body = f"{self.statement()} {extra} {self.statement()}"
        do_while = f"{{ int i = 0; [[unroll]] do {{ {body} }} while (++i < {self.pick('5n')}); }}"
        return self.pick([f"[[unroll]] for ({self.head()}) {{ {body} }}"] * 3 + [do_while])

    def bounded(self) -> str:
        """Its count is constant, wherever the test stands and whatever else leaves the loop."""
        work, trips = self.assignment(), self.pick("0135")
        leap = f"if ((t & 3) == 2) {{ {work} continue; }} if ((s & 7) == 3) break;"
        if self.has_switches:
            leap = self.pick([leap, "switch (s & 3) { case 0: continue; case 1: ++t; } ++s;"])
        body = f"{self.statement()} {self.pick(['', leap])} {self.statement()}"
        return "[[unroll]] for (int i = 0; " + self.pick(
            [
                f"i < {trips}; ++i) {{ {body} }}",
                f"i < {trips} && s != y; ++i) {{ {body} }}",
                f"i < {trips} && (a[i] & 7) != 3; ++i) {{ {body} }}",
                f"; ++i) {{ if (i >= {trips} || ++t == y) break; {body} }}",
                f"; ++i) {{ if (i >= {trips}) break; {body} }}",
                f"; ++i) {{ if (i >= {trips} || t == y) break; {body} }}",
                f"; ++i) {{ if (i < {trips}) {{ {body} }} else {{ {work} break; }} }}",
                f"; ++i) {{ if ((s & 7) == 5) break; {work} if (i == {trips}) break; {body} }}",
            ]
        )

    def switching(self) -> str:
        one, other = self.assignment(), self.assignment()
        choices = [
            f"if (odd) {{ {one} }} else {{ {other} }}",
            f"if (big) {{ {one} if (odd) break; }}",
            f"if (odd) continue; if (big) {{ {one} }}",
            f"switch (n) {{ case 0: {one} case 1: {other} break; "
            "case 3: continue; default: ++t; }",
        ]
        return self.any_loop(self.pick(choices if self.has_switches else choices[:-1]))

    def turning(self) -> str:
        def branch() -> str:
            test = f"{self.pick(['i', '2 * i - 3', '9 - i'])} {self.pick(comparisons)}"
            return f"if ({test} {self.pick('01379')}) {{ {self.assignment()} }} else t += s;"

        comparisons = ["<", "<=", ">", ">=", "==", "!="]
        return f"for ({self.head()}) {{ {branch()} {self.assignment()} {branch()} }}"

    def adjacent(self) -> str:
        head = self.head()
        guard = self.pick(["", "", "if (i != y)", "for (int j = 0; j < 2; ++j)"])
        loops = (f"for ({head}) {{ {guard} {self.assignment()} }}" for _ in range(3))
        return self.pick([" ", " ", " a[3] = x; ", " x += t; "]).join(loops)

    def crowded(self) -> str:
        guard = self.pick(["", "", "if (i != y)", "if (a[i] > 1)", "for (int j = 0; j < 2; ++j)"])
        first, second, third = (self.assignment() for _ in range(3))
        return f"for ({self.head()}) {{ {first} {guard} {{ {second} {third} }} }}"


PASSES: dict[str, Callable[[Loops], str]] = {
    "--loop-invariant-code-motion": Loops.any_loop,
    "--loop-unroll": lambda loops: loops.pick([loops.any_loop, loops.bounded])(),
    "--loop-unroll-partial=3": Loops.any_loop,
    "--loop-unswitch": Loops.switching,
    "--loop-peeling": Loops.turning,
    "--loop-fusion=64": Loops.adjacent,
    "--loop-fission=2": Loops.crowded,
}


def instructions(module: bytes) -> Iterator[bytes]:
    """The header comes first."""
    at, size = 0, 20
    while at < len(module):
        size = size if at == 0 else 4 * struct.unpack_from("2H", module, at)[1]
        yield module[at : at + size]
        at += size


def without_structure(module: bytes, keep_hints: bool) -> bytes:
    def stays(instruction: bytes) -> bool:
        (opcode,) = struct.unpack_from("H", instruction)
        if opcode == OP_LOOP_MERGE:
            return keep_hints and any(instruction[12:16])
        return opcode != OP_SELECTION_MERGE

    return b"".join(filter(stays, instructions(module)))


def optimize_as_kernel(flag: str, module: Path, tools: Tools) -> bytes:
    """The driver has no kernels, so a shader only passes for one while it is optimized."""
    shader = without_structure(module.read_bytes(), keep_hints=True)
    kernel = module.with_suffix(".kernel")
    kernel.write_bytes(shader.replace(SHADER_CAPABILITY, KERNEL_CAPABILITY, 1))
    after = tools.optimize(kernel, "spv1.6", ["--skip-validation", flag])
    if after == kernel.read_bytes():
        return module.read_bytes()
    return without_structure(after, False).replace(KERNEL_CAPABILITY, SHADER_CAPABILITY, 1)


def check(flag: str, seeds: range, tools: Tools, folder: Path, as_kernel: bool) -> bool:
    changed = differing = 0
    write_loop = PASSES.get(flag, Loops.bounded)
    for seed in seeds:
        # The driver crashes on a switch that has no merge instruction.
        loops = Loops(seed, has_switches=not as_kernel)
        source = SHADER.format(loops="\n  ".join(write_loop(loops) for _ in range(3)))
        shader = Shader("loops", source, "vulkan1.2", compiler_flags=("-gV",) * (seed % 2))
        module = tools.compile(shader, folder)
        module.write_bytes(tools.optimize(module, shader.env, TO_SSA))
        if as_kernel:
            after = optimize_as_kernel(flag, module, tools)
        else:
            after = tools.optimize(module, shader.env, [flag])
        if after == module.read_bytes():
            continue
        changed += 1
        if tools.execute(after) != tools.execute(module.read_bytes()):
            differing += 1
            print(f"FAIL {flag}, seed {seed}\n{source}")
    kind = "kernels" if as_kernel else "shaders"
    print(f"{flag}: changed {changed} of {len(seeds)} {kind}, of which {differing} differ")
    return differing == 0 and 2 * changed >= len(seeds)


def main() -> int:
    tools, seeds = tools_and_seeds(option_parser(__doc__, programs=4).parse_args())
    with tempfile.TemporaryDirectory(dir=tools.build) as folder:
        passed = [check(flag, seeds, tools, Path(folder), False) for flag in PASSES]
        passed += [check("-O", seeds, tools, Path(folder), False)]
        os.environ["MESA_SPIRV_FORCE_UNSTRUCTURED"] = "1"
        passed += [check(flag, seeds[::2], tools, Path(folder), True) for flag in PASSES]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
