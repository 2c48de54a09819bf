#!/usr/bin/env python3
"""Runs Spur's commands at two sizes, on each family of shapes.py or on repetitions of given files.

Lists those that fail, or whose cost grows faster than their input.
"""

from __future__ import annotations

import argparse
import os
import re
import resource
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import find_glslang
from repetition import Repeater
from shapes import SHAPES

ENV = "vulkan1.2"
ANY_ENV = "spv1.6"  # For the modules that are given.
FACTOR = 10
REPEATED_INSTRUCTIONS = 10_000
TOLERANCE = 2  # Larger inputs also miss the caches more often.
NOISE_SECONDS = 0.05
LIMIT_SECONDS = 10
LIMIT_MEGABYTES = 256
COMMANDS = [
    *("val IN", "dis IN -o OUT", "as TEXT -o OUT", "link IN --create-library -o OUT", "lint IN"),
    *("diff IN IN", "diff IN CHANGED", "cfg IN -o OUT", "stats IN", "reflect IN"),
    *("opt -O", "opt -Os", "opt --legalize-hlsl", "pipeline IN --out-dir FOLDER"),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: int
    error: str


def build_module(spur: Path, name: str, size: int, debug: bool, folder: Path) -> Path:
    """Kept for the next run, since glslang is slow on some shapes."""
    text = SHAPES[name].source(size)
    is_glsl = text.startswith("#version")
    stem = f"{name}-{size}{'-debug' if debug and is_glsl else ''}"
    source, module = folder / f"{stem}.{'frag' if is_glsl else 'spvasm'}", folder / f"{stem}.spv"
    if module.exists() and source.read_text() == text:
        return module
    source.write_text(text)
    glslang = [find_glslang(), "-V", "-Od", "--quiet", "-gV" if debug else "-g0"]
    tool = glslang if is_glsl else [spur, "as"]
    subprocess.run([*map(str, tool), "--target-env", ENV, source, "-o", module], check=True)
    subprocess.run([spur, "dis", module, "-o", module.with_suffix(".txt")], check=True)
    return module


def shape_pairs(spur: Path, pattern: str, debug: bool, folder: Path) -> Iterator[list[Path]]:
    for name, shape in SHAPES.items():
        if re.search(pattern, name):
            yield [build_module(spur, name, shape.size * it, debug, folder) for it in (1, FACTOR)]


def repeated_pairs(spur: Path, files: list[Path], seed: int, folder: Path) -> Iterator[list[Path]]:
    """Leaves out those that are not valid."""
    for file in files:
        listing = [str(spur), "dis", "--raw-id", "--no-indent", "--no-header", str(file)]
        text = subprocess.run(listing, capture_output=True, text=True, check=False).stdout
        pair = [folder / f"{file.stem}-x{times}.spv" for times in (1, FACTOR)]
        for module, times in zip(pair, (1, FACTOR), strict=True):
            source = module.with_suffix(".txt")
            source.write_text(Repeater(text, seed).grown_by(REPEATED_INSTRUCTIONS * times))
            if any(measure(spur, it, module, ANY_ENV).error for it in ("as TEXT -o IN", "val IN")):
                break
        else:
            yield pair


def promoted(spur: Path, module: Path) -> Path:
    """Many passes find work only in SSA form."""
    output = module.with_suffix(".ssa.spv")
    flags = ["--scalar-replacement=0", "--ssa-rewrite", "--compact-ids"]
    if not output.exists() or output.stat().st_mtime < module.stat().st_mtime:
        subprocess.run([spur, "opt", *flags, module, "-o", output], capture_output=True, check=True)
    return output


def measure(spur: Path, command: str, module: Path, env: str) -> Cost:
    if command.startswith("opt"):
        command += f" --target-env={env} IN -o OUT"
    files = {"IN": module, "TEXT": module.with_suffix(".txt"), "OUT": module.with_name("output")}
    files["FOLDER"] = module.with_name("stages")
    if "CHANGED" in command:
        files["CHANGED"] = promoted(spur, module)
    log = module.with_name("log")
    with log.open("w") as messages:
        child = subprocess.Popen(
            [spur, *(files.get(word, word) for word in command.split())],
            stdout=subprocess.DEVNULL,
            stderr=messages,
        )
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (LIMIT_SECONDS, LIMIT_SECONDS))
        resource.prlimit(child.pid, resource.RLIMIT_AS, (4 << 30, 4 << 30))
        _, status, usage = os.wait4(child.pid, 0)
    last_line = (log.read_text().splitlines() or [f"wait status {status}"])[-1]
    has_failed = os.WIFSIGNALED(status) or (
        status != 0 and not command.startswith(("lint", "diff"))
    )
    error = last_line[:120] if has_failed else ""
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, error)


def single_passes(spur: Path) -> list[str]:
    """Those that need no argument, and a few that do."""
    listing = subprocess.run([spur, "opt", "--help"], capture_output=True, text=True, check=True)
    flags = re.findall(r"^ *(--[a-z0-9-]+)(?:\[=.*)?$", listing.stdout, re.MULTILINE)
    flags += ["--loop-fission=2", "--loop-fusion=100", "--loop-unroll-partial=2"]
    return [f"opt {flag}" for flag in flags]


def single_finders(spur: Path) -> list[str]:
    command = [str(spur), "reduce", "--list-finders"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True)
    names = re.findall(r"^[a-z-]+", listing.stdout, re.MULTILINE)
    return [f"reduce IN -o OUT --step-limit 2 --finder {name} true" for name in names]


def applies(command: str, module: Path) -> bool:
    if not command.startswith("pipeline"):
        return True
    stages = re.findall(r"OpEntryPoint (\w+)", module.with_suffix(".txt").read_text())
    return len(set(stages)) > 1


def is_linear(spur: Path, command: str, small: Path, large: Path, env: str, verbose: bool) -> bool:
    after = measure(spur, command, large, env)
    if after.seconds < NOISE_SECONDS and not after.error and not verbose:
        return True
    before = min((measure(spur, command, small, env) for _ in range(3)), key=lambda it: it.seconds)
    if command not in COMMANDS and before.error and after.seconds < NOISE_SECONDS:
        return True  # The command does not apply to this shape.
    allowed = TOLERANCE * max(FACTOR, large.stat().st_size / small.stat().st_size)
    is_fine = (
        not after.error
        and after.seconds <= max(NOISE_SECONDS, allowed * before.seconds)
        and after.megabytes <= max(LIMIT_MEGABYTES, large.stat().st_size >> 15)
    )
    if verbose or not is_fine:
        print(
            f"{large.stem:36}{command:40}{before.seconds:7.3f} ->{after.seconds:7.3f} s"
            f"{after.megabytes:6} MB  {after.error}",
            flush=True,
        )
    return is_fine


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--shapes", default="", help="a pattern for the shapes to take")
    parser.add_argument("--repeat", nargs="+", type=Path, help="modules to take instead of shapes")
    parser.add_argument("--seed", type=int, default=0, help="chooses what to repeat in each")
    parser.add_argument("--commands", default="", help="a pattern for the commands to take")
    parser.add_argument("--passes", action="store_true", help="run single passes instead")
    parser.add_argument("--finders", action="store_true", help="run the reducer's finders instead")
    parser.add_argument("--promoted", action="store_true", help="give the commands SSA form")
    parser.add_argument("--debug", action="store_true", help="compile with debug information")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every measurement")
    options = parser.parse_args()

    spur, folder = options.build.resolve() / "spur", options.build / "shapes"
    folder.mkdir(exist_ok=True)
    commands = single_passes(spur) if options.passes else COMMANDS
    if options.finders:
        commands = single_finders(spur)
    commands = [command for command in commands if re.search(options.commands, command)]
    pairs = (
        repeated_pairs(spur, options.repeat, options.seed, folder)
        if options.repeat
        else shape_pairs(spur, options.shapes, options.debug, folder)
    )
    env = ANY_ENV if options.repeat else ENV
    faults = 0
    for pair in pairs:
        small, large = (promoted(spur, it) if options.promoted else it for it in pair)
        faults += sum(
            not is_linear(spur, it, small, large, env, options.verbose)
            for it in commands
            if applies(it, pair[0])
        )
    print(f"{faults} measurements failed")
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main())
