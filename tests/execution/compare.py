#!/usr/bin/env python3
"""Checks that optimized compute shaders write what the originals do, on a Vulkan driver."""

from __future__ import annotations

import argparse
import math
import os
import shlex
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import programs
from workloads import WORKLOADS

BUFFERS_PER_ROUND = 8
WORKLOAD_SIZE = 6
TIME_LIMIT_SECONDS = 300


@dataclass(frozen=True)
class Shader:
    name: str
    source: str
    env: str
    language: str = "glsl"
    compiler_flags: tuple[str, ...] = ()
    writes_floats: bool = False

    def accepts(self, expected: int, actual: int) -> bool:
        if expected == actual or not self.writes_floats:
            return expected == actual
        left, right = struct.unpack("2f", struct.pack("2I", expected, actual))
        return math.isclose(left, right, rel_tol=1e-3, abs_tol=1e-4)


def shaders(seeds: range) -> Iterator[Shader]:
    for seed in seeds:
        yield Shader(f"program-{seed}", programs.source(seed), f"vulkan1.{1 + seed % 3}")
    for name, it in WORKLOADS.items():
        source = it.source(WORKLOAD_SIZE)
        yield Shader(name, source, it.env, it.language, it.flags, it.result == "float")


@dataclass(frozen=True)
class Tools:
    build: Path
    glslang: Path
    driver: Path

    def run(self, *command: str | Path, stdin: bytes = b"") -> bytes:
        environment = {
            **os.environ,
            "VK_DRIVER_FILES": str(self.driver),
            "MESA_SHADER_CACHE_DIR": str(self.build / "shader-cache"),
        }
        return subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            env=environment,
            timeout=TIME_LIMIT_SECONDS,
            check=True,
        ).stdout

    def compile(self, shader: Shader, folder: Path) -> Path:
        is_glsl = shader.language == "glsl"
        source = folder / (shader.name + (".comp" if is_glsl else ".spvasm"))
        source.write_text(shader.source)
        module = source.with_suffix(".spv")
        tool = (self.glslang, "-V", "-Od") if is_glsl else (self.build / "compat/bin/spirv-as",)
        self.run(*tool, *shader.compiler_flags, "--target-env", shader.env, "-o", module, source)
        return module

    def optimize(self, module: Path, env: str, flags: list[str]) -> bytes:
        optimizer = self.build / "compat/bin/spirv-opt"
        return self.run(optimizer, f"--target-env={env}", *flags, module, "-o", "-")

    def execute(self, module: bytes) -> list[list[int]]:
        output = self.run(self.build / "tests/execution/run_compute", stdin=module)
        return [[int(word) for word in line.split()] for line in output.splitlines()]


def option_parser(description: str | None, programs: int) -> argparse.ArgumentParser:
    """For a script that runs `programs` seeded shaders, unless it is told another number."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--glslang", type=Path, required=True)
    parser.add_argument("--driver", type=Path, required=True, help="the driver's manifest")
    parser.add_argument("--seed", type=int, default=0, help="that of the first random program")
    parser.add_argument("--programs", type=int, default=programs, help="how many random programs")
    return parser


def tools_and_seeds(options: argparse.Namespace) -> tuple[Tools, range]:
    tools = Tools(options.build.resolve(), options.glslang, options.driver)
    return tools, range(options.seed, options.seed + options.programs)


def faults_of(shader: Shader, sequences: list[str], tools: Tools, folder: Path) -> Iterator[str]:
    module = tools.compile(shader, folder)
    expected = tools.execute(module.read_bytes())
    for flags in sequences:
        actual = tools.execute(tools.optimize(module, shader.env, shlex.split(flags)))
        differences = (
            f"{flags}: round {line // BUFFERS_PER_ROUND}, binding {line % BUFFERS_PER_ROUND}, "
            f"word {index} is {actual[line][index]:#x}, not {word:#x}"
            for line, words in enumerate(expected)
            for index, word in enumerate(words)
            if not shader.accepts(word, actual[line][index])
        )
        if first := next(differences, None):
            yield first


def compare_all(originals: Iterable[Shader], sequences: list[str], tools: Tools) -> int:
    """Reports each shader with faults and keeps its files. Returns the exit status."""
    count = failures = 0
    for shader in originals:
        count += 1
        with tempfile.TemporaryDirectory(dir=tools.build) as folder:
            try:
                faults = list(faults_of(shader, sequences, tools, Path(folder)))
            except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
                output = (error.stderr or error.stdout or b"").decode(errors="replace")
                faults = [f"{error}\n{output}"]
            if faults:
                failures += 1
                kept = tools.build / "execution-faults"
                kept.mkdir(exist_ok=True)
                for file in Path(folder).iterdir():
                    file.replace(kept / file.name)
                print(f"FAIL {kept / shader.name}.spv", *faults, sep="\n  ")
    print(f"{count} shaders, {failures} with faults")
    return 1 if failures else 0


def main() -> int:
    parser = option_parser(__doc__, programs=8)
    parser.add_argument(
        "--flags", action="append", required=True, help="one sequence of optimizer flags"
    )
    options = parser.parse_args()
    tools, seeds = tools_and_seeds(options)
    return compare_all(shaders(seeds), options.flags, tools)


if __name__ == "__main__":
    sys.exit(main())
