#!/usr/bin/env python3
"""Compares Spur with an installed SPIRV-Tools on a folder of modules.

Times are CPU times of whole processes, so for small modules they are mostly the cost of starting.
The peer's optimizer skips validation. A module that either side refuses is left out of that row.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from measure import cpu_seconds, find_peer, instruction_count


@dataclass
class Totals:
    seconds: float = 0
    size: int = 0
    refused: int = 0


@dataclass
class Row:
    program: str
    spur_flags: tuple[str, ...] = ()
    peer_flags: tuple[str, ...] = ()
    modules: int = 0
    spur: Totals = field(default_factory=Totals)
    peer: Totals = field(default_factory=Totals)

    def measure(self, folders: tuple[Path, Path], source: Path, output: Path) -> bool:
        """Whether both sides took `source`. The output that remains is that of SPIRV-Tools."""
        results = []
        sides = zip((self.spur, self.peer), folders, (self.spur_flags, self.peer_flags))
        for totals, folder, flags in sides:
            try:
                seconds = cpu_seconds(folder / self.program, *flags, source, "-o", output)
            except subprocess.CalledProcessError:
                totals.refused += 1
                continue
            is_optimized = self.program == "spirv-opt"
            results.append((totals, seconds, instruction_count(output) if is_optimized else 0))
        if len(results) < len(folders):
            return False
        self.modules += 1
        for totals, seconds, size in results:
            totals.seconds += seconds
            totals.size += size
        return True

    def __str__(self) -> str:
        speed = f"{self.peer.seconds / self.spur.seconds:.1f}x" if self.spur.seconds else "-"
        size = f"{self.spur.size / self.peer.size:.3f}" if self.peer.size else "-"
        return (
            f"{self.program:10}{self.modules:8}{self.spur.seconds:9.2f}{self.peer.seconds:9.2f}"
            f"{speed:>9}{size:>14}{self.spur.refused:12} / {self.peer.refused}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--peer", type=Path, help="the folder of SPIRV-Tools' programs")
    parser.add_argument("folder", type=Path, help="searched for .spv files, at any depth")
    options = parser.parse_args()

    folders = (options.build.resolve() / "compat/bin", find_peer(options.peer))
    modules = sorted(options.folder.resolve().rglob("*.spv"))
    if not modules:
        sys.exit(f"there is no .spv file in {options.folder}")

    optimize = Row("spirv-opt", ("-O",), ("-O", "--skip-validation"))
    disassemble, assemble = Row("spirv-dis"), Row("spirv-as")
    with tempfile.TemporaryDirectory() as scratch:
        text, binary = Path(scratch, "module.spvasm"), Path(scratch, "module.spv")
        for module in modules:
            optimize.measure(folders, module, binary)
            if disassemble.measure(folders, module, text):
                assemble.measure(folders, text, binary)

    print(f"Spur against SPIRV-Tools (the peer) in {folders[1]}\n")
    print("           modules   Spur s   peer s   faster  instructions  refused by Spur / peer")
    print(optimize, disassemble, assemble, sep="\n")


if __name__ == "__main__":
    main()
