#!/usr/bin/env python3
"""Charts the time of `spirv-opt -O` against input size, for Spur and an installed SPIRV-Tools.

Each line is one shape of tests/execution/workloads, which must be on the PYTHONPATH.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import cpu_seconds, find_glslang, find_peer
from workloads import WORKLOADS, Workload

SMALLEST_BYTES = 10_000
LARGEST_BYTES = 500_000  # The first module past this is the last.
STEP = 4
SLOW_SECONDS = 1  # A side that took longer gets no larger module of that shape.
CHART = """
set terminal svg size 720,440 font "sans-serif,13" background "white"
set logscale xy
set grid
set key top left reverse Left
set xlabel "Input size (kB)"
set ylabel "CPU time of spirv-opt -O (ms)"
plot $peer with linespoints pointtype 7 pointsize 0.4 linecolor "#c2571a" title "SPIRV-Tools", \\
     $spur with linespoints pointtype 7 pointsize 0.4 linecolor "#1f66b0" title "Spur"
"""


def growing_modules(shape: Workload, spur_bin: Path, folder: Path) -> Iterator[Path]:
    is_glsl = shape.language == "glsl"
    source, module = folder / ("shape.comp" if is_glsl else "shape.spvasm"), folder / "shape.spv"
    tool = [str(find_glslang()), "-V", "-Od"] if is_glsl else [str(spur_bin / "spirv-as")]
    command = [*tool, *shape.flags, "--target-env", shape.env, "-o", str(module), str(source)]
    count, size = 2, 0
    while size < LARGEST_BYTES:
        count *= STEP
        source.write_text(shape.source(count))
        subprocess.run(command, capture_output=True, check=True)
        size = module.stat().st_size
        if size >= SMALLEST_BYTES:
            yield module


def measure_shape(name: str, sides: dict[str, Path], folder: Path) -> dict[str, str]:
    """The points of each side, as gnuplot reads them."""
    shape = WORKLOADS[name]
    points = dict.fromkeys(sides, "")
    keeping_up = dict(sides)
    for module in growing_modules(shape, sides["spur"], folder):
        kilobytes = module.stat().st_size / 1000
        arguments = (f"--target-env={shape.env}", "-O", str(module), "-o", str(folder / "out.spv"))
        for side, programs in list(keeping_up.items()):
            seconds = cpu_seconds(programs / "spirv-opt", *arguments)
            points[side] += f"{kilobytes} {1000 * seconds}\n"
            print(f"{name:18}{kilobytes:8.0f} kB  {side}{1000 * seconds:10.1f} ms", flush=True)
            if seconds > SLOW_SECONDS:
                del keeping_up[side]
    return points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--peer", type=Path, help="the folder of SPIRV-Tools' programs")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    options = parser.parse_args()

    sides = {"spur": options.build.resolve() / "compat/bin", "peer": find_peer(options.peer)}
    with tempfile.TemporaryDirectory() as folder:
        lines = [measure_shape(name, sides, Path(folder)) for name in WORKLOADS]
    data = "".join(
        f"${side} << END\n" + "\n".join(line[side] for line in lines) + "END\n" for side in sides
    )
    drawn = subprocess.run(
        ["gnuplot"], input=data + CHART, stdout=subprocess.PIPE, text=True, check=True
    )
    options.chart.write_text(drawn.stdout)


if __name__ == "__main__":
    main()
