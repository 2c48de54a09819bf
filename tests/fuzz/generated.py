#!/usr/bin/env python3
"""Runs the recipes, and random sequences of passes, on seeded programs in SSA form. Each result
must be valid, and `spur check` must find it no different."""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ssa_programs import Program

RECIPES = ("-O", "-Os", "--legalize-hlsl")
# They keep behaviour, and take any of these programs.
PASSES = """
    --ccp --code-sink --combine-access-chains --convert-local-access-chains --copy-propagate-arrays
    --eliminate-dead-branches --eliminate-dead-code-aggressive --eliminate-dead-inserts
    --eliminate-dead-members --eliminate-local-single-block --eliminate-local-single-store
    --if-conversion --inline-entry-points-exhaustive --loop-fission=1 --loop-fusion=64
    --loop-invariant-code-motion --loop-peeling --loop-unroll --loop-unroll-partial=2
    --loop-unswitch --merge-blocks --merge-return --private-to-local --reduce-load-size
    --redundancy-elimination --scalar-replacement --simplify-instructions --ssa-rewrite
    --strength-reduction --trim-capabilities --upgrade-memory-model --vector-dce -O -Os
"""
UNDECIDED = 2


def sequences(seed: int) -> Iterator[list[str]]:
    yield from ([recipe] for recipe in RECIPES)
    chance = random.Random(seed)
    for _ in range(2):
        yield chance.choices(PASSES.split(), k=chance.randint(1, 10))


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--programs", type=int, default=1000, help="how many")
    options = parser.parse_args()

    spur = options.build / "spur"
    faults = runs = undecided = 0
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.spvasm"), Path(folder, "after.spv")
        for seed in range(options.seed, options.seed + options.programs):
            program = Program(seed)
            before.write_text(program.text())
            env = f"--target-env={program.env}"
            for flags in sequences(seed):
                runs += 1
                done = run(spur, "opt", env, *flags, before, "-o", after)
                if done.returncode == 0:
                    done = run(spur, "check", env, "--effort=1", before, after)
                    if done.returncode == UNDECIDED:
                        undecided += 1
                        continue
                if done.returncode != 0:
                    faults += 1
                    kept = options.build / f"generated-{seed}.spvasm"
                    kept.write_text(program.text())
                    print(f"FAIL {kept}, with {' '.join(flags)}\n{done.stdout}", flush=True)
                    break
    print(f"{runs} results, {faults} with faults, {undecided} undecided")
    return 1 if faults or undecided > runs / 4 else 0


if __name__ == "__main__":
    sys.exit(main())
