"""Runs a compute shader on resources that a test names, and builds the tables for its checks."""

import re
import struct
import subprocess

from cases import ShaderCase

SAMPLER, COMBINED, IMAGE, _, UNIFORM_TEXEL, STORAGE_TEXEL, UNIFORM, STORAGE = range(8)
OWN_BUFFERS = ("errors", "descriptors", "addresses", "printf")
EMPTY_OUTPUT = [0] * 256


def descriptor_table(sizes, with_lengths):
    """`sizes` lists, for each binding of set 0, the sizes of its descriptors."""
    table = [0, 2, *map(len, sizes)] if with_lengths else [0]
    table[0] = len(table)
    table.append(len(table) + 1)
    first = len(table) + len(sizes)
    for row in sizes:
        table.append(first)
        first += len(row)
    return table + [size for row in sizes for size in row]


def address_table(buffer, ranges):
    """`ranges` are the sorted offsets and sizes, in bytes, of the valid parts of `buffer`."""
    starts = [f"@{buffer} {offset}" for offset, _ in ranges]
    sizes = [f"{size} 0" for _, size in ranges]
    return [len(ranges) + 3, 0, "0 0", *starts, "-1 -1", "0 0", *sizes, "0 0"]


class SceneCase(ShaderCase):
    def execute(self, module, bindings, resources, own_set=7):
        """`bindings` are the types and resource names in set 0. Returns the buffers' words."""
        unused = {name: EMPTY_OUTPUT for name in OWN_BUFFERS if name not in resources}
        lines = [
            f"buffer {name} {' '.join(map(str, value))}"
            if isinstance(value, list)
            else f"image {name} {value}"
            for name, value in {**resources, **unused}.items()
        ]
        lines += [f"bind 0 {i} {kind} {names}" for i, (kind, names) in enumerate(bindings)]
        lines += [f"bind {own_set} {i} {STORAGE} {name}" for i, name in enumerate(OWN_BUFFERS)]
        runner = self.tools.build / "tests/execution/run_scene"
        output = self.run_tool(runner, module, stdin="\n".join(lines).encode()).decode()
        return {name: list(map(int, rest)) for name, *rest in map(str.split, output.splitlines())}

    def decode(self, module, words, *flags):
        """The lines of output, without the instruction numbers; and the complaints."""
        done = subprocess.run(
            [self.tools.build / "spur", "decode", *flags, module, "-"],
            input=struct.pack(f"{len(words)}I", *words),
            capture_output=True,
            check=False,
        )
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        lines = re.sub(r", instruction \d+", "", done.stdout.decode()).splitlines()
        return lines, done.stderr.decode()

    def assert_records(self, module, words, *expected):
        """Each of `expected` is a source line and an error of the first invocation."""
        origin = "[compute invocation (0, 0, 0), shader 23]"
        lines = [f"shader:{line}: error: {text} {origin}" for line, text in expected]
        self.assertEqual(self.decode(module, words), (lines, ""))
