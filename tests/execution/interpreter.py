#!/usr/bin/env python3
"""Checks the interpreter against a Vulkan driver, and then the optimizer with the interpreter."""

import os
import random
import struct
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

from compare import BUFFERS_PER_ROUND, option_parser, shaders, tools_and_seeds

# As in runner/main.cpp and runner/kernel.hpp.
MASKS = (0x3, 0xFF, 0xFFFFFFFF)
SPECIALIZATION = (0xFFFFFFFD, 77, 1)
BUFFER_WORDS = 1024
SUBGROUP_SIZE = 8
PASSES = """--ccp --code-sink --combine-access-chains --copy-propagate-arrays
    --eliminate-dead-branches --eliminate-dead-code-aggressive --if-conversion
    --inline-entry-points-exhaustive --loop-invariant-code-motion --loop-peeling --loop-unroll
    --loop-unswitch --merge-blocks --merge-return --private-to-local --reduce-load-size
    --redundancy-elimination --scalar-replacement --simplify-instructions --ssa-rewrite
    --strength-reduction --vector-dce -O -Os"""


def mt19937():
    """Gives the numbers that a default std::mt19937 does."""
    state = [5489]
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + i) % 2**32)
    generator = random.Random()
    generator.setstate((3, (*state, 624), None))
    return generator


def script_for(shader, module, mask, generator, expected):
    def draw(count):
        return [generator.getrandbits(32) & mask for _ in range(count)]

    lines = ["#!amber", f"SHADER compute s SPIRV-BIN FILE {module.name}"]
    lines.append(f"BUFFER pushed DATA_TYPE uint32 DATA {' '.join(map(str, draw(4)))} END")
    bindings, checks = [], []
    for i, words in enumerate(expected):
        is_float = shader.writes_floats and i == 1
        module.with_name(f"{i}.bin").write_bytes(array("I", draw(BUFFER_WORDS)).tobytes())
        kind = "float" if is_float else "uint32"
        lines.append(f"BUFFER b{i} DATA_TYPE {kind} SIZE {BUFFER_WORDS} FILE BINARY {i}.bin")
        bindings.append(f"BIND BUFFER b{i} AS storage DESCRIPTOR_SET 0 BINDING {i}")
        values = struct.unpack(f"{len(words)}f", array("I", words)) if is_float else words
        tolerance = "TOLERANCE 0.01 " if is_float else ""
        checks.append(f"EXPECT b{i} IDX 0 {tolerance}EQ {' '.join(map(str, values))}")
    values = " ".join(f"SPECIALIZE {i} AS uint32 {it}" for i, it in enumerate(SPECIALIZATION))
    lines += ["PIPELINE compute p", f"ATTACH s {values}", "BIND BUFFER pushed AS push_constant"]
    return "\n".join([*lines, *bindings, "END", "RUN p 4 1 1", *checks])


def check(shader, tools, folder, sequences):
    spur = tools.build / "spur"
    module = tools.compile(shader, folder)
    lines, generator = tools.execute(module.read_bytes()), mt19937()
    for number, mask in enumerate(MASKS):
        expected = lines[number * BUFFERS_PER_ROUND :][:BUFFERS_PER_ROUND]
        script = folder / "round.amber"
        script.write_text(script_for(shader, module, mask, generator, expected))
        tools.run(spur, "run", f"--subgroup-size={SUBGROUP_SIZE}", script)
    chance = random.Random(shader.name)
    for _ in range(sequences):
        flags = chance.choices(PASSES.split(), k=6)
        tools.run(spur, "opt", "--check", *flags, module, "-o", folder / "optimized.spv")


def main():
    parser = option_parser(__doc__, programs=4)
    parser.add_argument("--sequences", type=int, default=1, help="of random passes, for each")
    options = parser.parse_args()

    os.environ["LP_NATIVE_VECTOR_WIDTH"] = str(32 * SUBGROUP_SIZE)
    tools, seeds = tools_and_seeds(options)
    failures = 0
    for shader in shaders(seeds):
        with tempfile.TemporaryDirectory() as folder:
            try:
                sequences = options.sequences if shader.name.startswith("program") else 0
                check(shader, tools, Path(folder), sequences)
            except subprocess.CalledProcessError as error:
                failures += 1
                print(f"FAIL {shader.name}: {error}\n{error.stderr.decode(errors='replace')}")
    print(f"{failures} with faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
