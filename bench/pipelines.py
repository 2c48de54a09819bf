#!/usr/bin/env python3
"""Compares `spur pipeline` with `-O` and `--next-stage`, on files named like NAME.vert.spv."""

import argparse
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

STAGES = ("task", "mesh", "vert", "tesc", "tese", "geom", "frag")
MEASURES = ("locations", "components", "instructions")


def find_pipelines(folder: Path) -> list[list[Path]]:
    by_name = defaultdict(list)
    for stage in STAGES:
        for path in folder.rglob(f"*.{stage}.spv"):
            by_name[path.with_suffix("").with_suffix("")].append(path)
    return [stages for _, stages in sorted(by_name.items()) if len(stages) > 1]


def run(*command: Path | str) -> str:
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return done.stdout + done.stderr


def sizes(spur: Path, stages: list[Path], out: Path) -> tuple[list[int], list[int]]:
    """The measures of the stages as they are, and after `spur pipeline`."""
    summary = run(spur, "pipeline", *stages, "--out-dir", out)
    changes = re.findall(r"(\d+) -> (\d+)", summary[summary.rindex("total") :])
    return [int(before) for before, _ in changes], [int(after) for _, after in changes]


def optimize_singly(spur: Path, stages: list[Path], out: Path) -> list[Path]:
    results: list[Path] = []
    for stage in reversed(stages):
        has_reader = results and not stage.name.endswith(".task.spv")
        trimming = [f"--next-stage={results[-1]}", "-O"] if has_reader else []
        results.append(out / stage.name)
        run(spur, "opt", "-O", *trimming, stage, "-o", results[-1])
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    spur = options.build.resolve() / "spur"
    singly, together = [], []
    for stages in find_pipelines(options.folder):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            try:
                _, after = sizes(spur, stages, scratch / "out")
                base, _ = sizes(spur, optimize_singly(spur, stages, scratch), scratch / "out")
            except subprocess.CalledProcessError as error:
                print(f"left out: {error.stderr.strip()}")
                continue
        singly.append(base)
        together.append(after)
    print(f"{len(together)} pipelines")
    for measure, apart, joined in zip(MEASURES, zip(*singly), zip(*together)):
        print(f"{measure:<14}{sum(apart):>8} -> {sum(joined)}")


if __name__ == "__main__":
    main()
