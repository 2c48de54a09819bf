#!/usr/bin/env python3
"""Lists the validator's rules that no case of tests/rules breaks.

It compiles the validator again with probe.hpp, and links that into a copy of the test program.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROBE = Path(__file__).resolve().with_name("probe.hpp")
RULE = re.compile(r"^(?!\s*//).*\b(reject|require(_extra|_stages|_capability)?)\(")


def rules_in(source: Path) -> list[str]:
    lines = enumerate(source.read_text(encoding="utf-8").splitlines(), start=1)
    return [f"{source}:{number}" for number, line in lines if RULE.match(line)]


def compile_probed(build: Path, sources: list[Path], folder: Path) -> list[str]:
    commands = json.loads((build / "compile_commands.json").read_bytes())
    command = next(c["command"] for c in commands if Path(c["file"]).name == "version.cpp")
    compiler, *flags = shlex.split(command)
    flags = [
        *(flag for flag in flags if flag.startswith(("-I", "-D", "-std"))),
        *(f"-isystem{path}" for path in re.findall(r"-isystem (\S+)", command)),
    ]

    def compile_one(source: Path) -> str:
        output = str(folder / f"{source.parent.name}-{source.stem}.o")
        arguments = [*flags, "-w", "-include", str(PROBE), "-c", str(source), "-o", output]
        subprocess.run([compiler, *arguments], check=True)
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


def link_tests(build: Path, objects: list[str], program: Path) -> None:
    """The objects come first, so they win over the copies in the library's one guided object."""
    steps = subprocess.check_output(
        ["ninja", "-t", "commands", "validate_tests"], cwd=build, text=True
    )
    link = steps.splitlines()[-1]
    ours = shlex.join([*objects, "-Wl,--allow-multiple-definition", "-o", str(program)])
    subprocess.run(link.replace("-o tests/validate_tests", ours), shell=True, cwd=build, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Ninja build with the tests")
    build = parser.parse_args().build.resolve()
    subprocess.run(["ninja", "validate_tests"], cwd=build, check=True)

    folder = build / "rule_coverage"
    folder.mkdir(exist_ok=True)
    sources = sorted((ROOT / "src/validate").rglob("*.cpp"))
    link_tests(build, compile_probed(build, sources, folder), folder / "tests")
    run = subprocess.run(
        [folder / "tests", "--gtest_filter=Rules.*"], capture_output=True, text=True, check=True
    )

    broken = set(re.findall(r"^broken (.*)$", run.stderr, flags=re.MULTILINE))
    rules = [rule for source in sources for rule in rules_in(source)]
    missed = [rule for rule in rules if rule not in broken]
    for rule in missed:
        print(rule.removeprefix(f"{ROOT}/"))
    covered = len(rules) - len(missed)
    print(f"{covered} of {len(rules)} rules are broken by a case: {covered / len(rules):.1%}")


if __name__ == "__main__":
    main()
