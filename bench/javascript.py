#!/usr/bin/env python3
"""Compares -O in the npm package with native SPIRV-Tools, on a folder of modules. Needs `make npm`.

Both validate the input and not the output, and both are timed in a warm process, as the best CPU
time of four calls. SPIRV-Tools must have shared libraries, in lib/ beside its programs.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import find_peer

CALLS = 4


def package_seconds(modules: list[Path]) -> list[float | None]:
    """None stands for a module that is refused."""
    command = ["node", str(Path(__file__).with_suffix(".js")), str(CALLS)]
    paths = json.dumps([str(module) for module in modules])
    times: list[float | None] = json.loads(subprocess.check_output(command, input=paths, text=True))
    return times


class Peer:
    def __init__(self, folder: Path) -> None:
        self.api = ctypes.CDLL(str(folder / "libSPIRV-Tools-opt.so"))
        self.api.spvOptimizerCreate.restype = ctypes.c_void_p
        self.api.spvOptimizerOptionsCreate.restype = ctypes.c_void_p
        self.options = ctypes.c_void_p(self.api.spvOptimizerOptionsCreate())
        self.env = ctypes.c_int()
        self.api.spvParseTargetEnv(b"spv1.6", ctypes.byref(self.env))

    def seconds(self, module: bytes) -> float:
        """0 if the module is refused."""
        optimizer = ctypes.c_void_p(self.api.spvOptimizerCreate(self.env))
        self.api.spvOptimizerRegisterPerformancePasses(optimizer)
        words, output = ctypes.c_size_t(len(module) // 4), ctypes.c_void_p()
        start = time.process_time()
        failed = self.api.spvOptimizerRun(
            optimizer, module, words, ctypes.byref(output), self.options
        )
        seconds = time.process_time() - start
        self.api.spvBinaryDestroy(output)
        self.api.spvOptimizerDestroy(optimizer)
        return 0 if failed else seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="the folder of SPIRV-Tools' programs")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth module")
    parser.add_argument("folder", type=Path, help="searched for .spv files, at any depth")
    options = parser.parse_args()

    peer = Peer(find_peer(options.peer).parent / "lib")
    modules = sorted(options.folder.resolve().rglob("*.spv"))[:: options.every]
    pairs = []
    for module, ours in zip(modules, package_seconds(modules)):
        if ours and (theirs := min(peer.seconds(module.read_bytes()) for _ in range(CALLS))):
            pairs.append((theirs, ours))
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
