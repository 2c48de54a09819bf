#!/usr/bin/env python3
"""Compiles a GLSL shader without optimization, optimizes it with Spur, and shows the difference."""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

from measure import cpu_seconds, find_glslang, instruction_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("shader", type=Path)
    options = parser.parse_args()

    before = options.build / f"{options.shader.name}.spv"
    after = before.with_suffix(".opt.spv")
    spur = options.build.resolve() / "spur"
    try:
        cpu_seconds(find_glslang(), "-V", "-Od", options.shader, "-o", before)
        seconds = cpu_seconds(spur, "opt", "-O", before, "-o", after)
    except subprocess.CalledProcessError as error:
        sys.exit((error.stdout + error.stderr).decode(errors="replace"))

    print(f"\nspur opt -O {before} -o {after}\n")
    print(f"{'':8}{'bytes':>8}{'instructions':>14}")
    for label, module in (("before", before), ("after", after)):
        print(f"{label:8}{module.stat().st_size:8}{instruction_count(module):14}")
    print(f"\nIt took {seconds * 1000:.1f} ms of CPU time, with starting the program.")


if __name__ == "__main__":
    main()
