#!/usr/bin/env python3
"""Compares -O in the npm package with a native spirv-opt, on a folder of modules. Needs `make npm`.

Both validate the input and not the output. The package is timed in one warm process, as the best CPU
time of four calls; spirv-opt as the best of two processes, less what it takes to print its version.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import cpu_seconds, find_peer


def package_seconds(modules: list[Path]) -> list[float | None]:
    """None stands for a module that is refused."""
    script = Path(__file__).with_suffix(".js")
    paths = json.dumps([str(module) for module in modules])
    times: list[float | None] = json.loads(
        subprocess.check_output(["node", script], input=paths, text=True)
    )
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="the folder of SPIRV-Tools' programs")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth module")
    parser.add_argument("folder", type=Path, help="searched for .spv files, at any depth")
    options = parser.parse_args()

    peer = find_peer(options.peer) / "spirv-opt"
    modules = sorted(options.folder.resolve().rglob("*.spv"))[:: options.every]
    start_up = min(cpu_seconds(peer, "--version") for _ in range(20))
    pairs = []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        for module, ours in zip(modules, package_seconds(modules)):
            try:
                theirs = min(cpu_seconds(peer, "-O", module, "-o", output) for _ in range(2))
            except subprocess.CalledProcessError:
                continue
            if ours and theirs > start_up:
                pairs.append((theirs - start_up, ours))
    if not pairs:
        sys.exit(f"there is no module in {options.folder} that both take")

    ratios = [theirs / ours for theirs, ours in pairs]
    total = sum(theirs for theirs, _ in pairs) / sum(ours for _, ours in pairs)
    print(
        f"{len(pairs)} modules: {statistics.geometric_mean(ratios):.1f} times faster as a "
        f"geometric mean, {total:.1f} in total, {min(ratios):.1f} on the worst"
    )


if __name__ == "__main__":
    main()
