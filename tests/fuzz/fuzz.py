#!/usr/bin/env python3
"""Runs fuzz targets, seeded from the project's tests, and stops each at its first finding."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ssa_programs import Program

ROOT = Path(__file__).resolve().parents[2]
ONE_MODULE = ("decoder", "validator", "optimizer", "recipes", "passes", "readers", "variants")
SEVERAL_MODULES = ("linker", "stages")
TARGETS = ("assembler", *ONE_MODULE, *SEVERAL_MODULES)
MAX_BYTES = 8192
GENERATED_SEEDS = 200
SANITIZER_OPTIONS = {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"}


def test_texts(build):
    """The modules of the tests, in groups that belong together, and some random ones."""
    yield from ([Program(seed).text()] for seed in range(GENERATED_SEEDS))
    with tempfile.TemporaryDirectory() as sketches:
        environment = {**os.environ, "SPUR_SEED_FOLDER": sketches}
        subprocess.run(build / "tests/validate_tests", env=environment, capture_output=True)
        for folder in (ROOT / "tests", ROOT / "tools/training", Path(sketches)):
            for path in sorted(folder.rglob("*.spvasm")):
                text = path.read_text(errors="replace")
                yield re.split(r"^; ---.*$", text, flags=re.MULTILINE)


def assemble(build, text):
    env = re.search(r"; ENV: *(\S+)", text)
    command = [build / "spur", "as", *(["--target-env", env[1]] if env else []), "-", "-o", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True).stdout


def with_choices(module, chance):
    return module[:8] + chance.randbytes(4) + module[12:]


def write_seeds(build, folder):
    chance = random.Random(1)
    seeds = {target: [] for target in TARGETS}
    for texts in test_texts(build):
        modules = [module for module in (assemble(build, text) for text in texts) if module]
        seeds["assembler"] += [re.sub(r"(?m)^\s*; .*\n", "", text).encode() for text in texts]
        for target in SEVERAL_MODULES:
            seeds[target].append(with_choices(b"".join(modules), chance))
        for target in ONE_MODULE:
            copies = 24 if target in ("optimizer", "passes", "readers") else 3
            seeds[target] += [with_choices(module, chance) for module in modules * copies]
    for target, inputs in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(data for data in inputs if len(data) <= MAX_BYTES):
            (folder / target / str(number)).write_bytes(data)


def fuzz(target, options):
    work = options.build / "fuzzing"
    corpus, log = work / "corpus" / target, work / f"{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    command = [
        options.build / "tests/fuzz/spur_fuzz",
        f"--target={target}",
        f"-max_total_time={round(options.minutes * 60)}",
        f"-max_len={MAX_BYTES}",
        "-timeout=10",
        "-entropic=0",  # Its bookkeeping would take four fifths of the time.
        f"-artifact_prefix={work}/{target}-",
        corpus,
        work / "seeds" / target,
    ]
    with log.open("w") as output:
        done = subprocess.run(command, stderr=output, env={**os.environ, **SANITIZER_OPTIONS})
    print(f"{target}: {'a finding' if done.returncode else 'no finding'}; see {log}", flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build-fuzz"), help="of the preset fuzz")
    parser.add_argument("--minutes", type=float, default=15, help="for each target")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; the default is all")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"unknown target {min(unknown)}")

    write_seeds(options.build.resolve(), options.build / "fuzzing/seeds")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(lambda target: fuzz(target, options), options.targets or TARGETS))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
