"""A diff holds both modules, is empty for a renumbering, and is small for small edits."""

import random
import re
import subprocess
import sys
from pathlib import Path

PREAMBLE = """OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%float = OpTypeFloat 32
%unary = OpTypeFunction %float %float
%half = OpConstant %float 0.5""".splitlines()
OPERATIONS = ["OpFAdd", "OpFMul", "OpFSub"]


def spur(*arguments, stdin=b""):
    return subprocess.run(
        ["spur", *arguments], input=stdin, stdout=subprocess.PIPE, check=True
    ).stdout


def without_numbering(lines):
    header_bytes = 20
    return spur("as", "-", "-o", "-", stdin="\n".join(lines).encode())[header_bytes:]


def generate(rng, functions, length, variety):
    lines = list(PREAMBLE)
    for f in range(functions):
        lines += [f"%f{f} = OpFunction %float None %unary"]
        lines += [f"%v{f}_0 = OpFunctionParameter %float", f"%entry{f} = OpLabel"]
        for i in range(1, length + 1):
            other = f"%v{f}_{max(0, i - 1 - rng.randrange(variety))}"
            lines += [
                f"%v{f}_{i} = {rng.choice(OPERATIONS[:variety])} %float %v{f}_{i - 1} {other}"
            ]
        lines += [f"OpReturnValue %v{f}_{length}", "OpFunctionEnd"]
    return lines


def edit(rng, lines, serial):
    """Changes an operation, or puts a new one before it. At most three lines of a diff."""
    at = rng.choice([i for i, line in enumerate(lines) if set(line.split()) & set(OPERATIONS)])
    result, _, operation, _, first, second = lines[at].split()
    lines[at : at + 1] = rng.choice(
        [
            [f"{result} = OpFDiv %float {first} {second}"],
            [
                f"%new{serial} = OpFMul %float {first} %half",
                f"{result} = {operation} %float %new{serial} {second}",
            ],
        ]
    )


def renumber(rng, lines):
    text = "\n".join(lines)
    names = list(dict.fromkeys(re.findall(r"%\w+", text)))
    numbers = dict(zip(names, rng.sample(range(1, 2 * len(names)), len(names))))
    return re.sub(r"%\w+", lambda name: f"%{numbers[name[0]]}", text).encode()


def check(seed, functions, length, variety, edits):
    rng = random.Random(seed)
    old = generate(rng, functions, length, variety)
    new = list(old)
    for serial in range(edits):
        edit(rng, new, serial)
    Path(sys.argv[1]).write_bytes(renumber(rng, old))
    output = spur("diff", "--no-header", sys.argv[1], "-", stdin=renumber(rng, new))
    lines = output.decode().splitlines()
    for module, absent in ((old, "+"), (new, "-")):
        applied = [line[1:] for line in lines if line[0] != absent]
        assert without_numbering(applied) == without_numbering(module), f"seed {seed}"
    changed = sum(line[0] != " " for line in lines)
    # Matching is a heuristic, and edits that crowd together may cost a little more.
    assert changed <= 4 * edits, f"seed {seed}: {changed} lines for {edits} edits"


# Variety 1 repeats one instruction throughout, which leaves nothing to hold on to.
SHAPES = [(1, 30, 3), (40, 8, 3), (2, 2000, 3), (30, 5, 1), (1, 2000, 1)]
for seed in range(20):
    check(seed, *SHAPES[seed % len(SHAPES)], edits=seed % 4 * 2)
