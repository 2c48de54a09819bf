#!/usr/bin/env python3
"""Runs text-file tests: SPIR-V assembly whose comments hold directives.

; OPT: <flags>        Assembles, optimizes and disassembles the file, and gives the text to
                      FileCheck. Ids have friendly names (%uint_1), or else the names they have
                      in the file. OPT-X uses the check prefix X in place of CHECK.
; UNCHANGED: <flags>  The optimizer must give back the module as it was.
; ENV: <name>         The target environment of OPT and UNCHANGED.
; RUN: <command>      A bash command that must succeed; a final backslash continues it in the
                      next RUN. %s is the file, %S its folder and %t a temporary path. `spur`,
                      spirv-*, FileCheck and `not` (expects a failure, but no crash) are at hand.
"""

from __future__ import annotations

import argparse
import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

DIRECTIVE = re.compile(r"^\s*; (OPT|UNCHANGED|ENV|RUN)(?:-([\w-]+))?:(.*)$", re.MULTILINE)
# Strings and comments are matched only so that they are passed over.
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|;.*|%(\w+)')
NOT = 'not() { local status=0; "$@" || status=$?; ((status > 0 && status < 126)); }'
TIME_LIMIT_SECONDS = 120


class TestError(Exception):
    pass


@dataclass
class Tools:
    build: Path
    filecheck: str

    def run(self, *command: str | Path, stdin: str = "") -> str:
        path = os.pathsep.join([str(self.build), str(self.build / "compat/bin"), os.defpath])
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            errors="replace",
            env={**os.environ, "PATH": path},
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            shown = shlex.join(map(str, command))
            raise TestError(f"{shown}\nexit status {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout


def rename_ids(text: str, new_names: dict[str, str]) -> str:
    return TOKEN.sub(lambda m: "%" + new_names.get(m[1], m[1]) if m[1] else m[0], text)


def number_names(text: str) -> dict[str, str]:
    """Gives each named id a number, which the optimizer keeps, so that the name can be restored."""
    ids = dict.fromkeys(filter(None, TOKEN.findall(text)))
    first = max((int(name) for name in ids if name.isdigit()), default=0) + 1
    names = (name for name in ids if not name.isdigit())
    return {name: str(number) for number, name in enumerate(names, first)}


class FileTest:
    def __init__(self, path: Path, tools: Tools, scratch: Path) -> None:
        self.path = path
        self.tools = tools
        self.scratch = scratch
        self.text = path.read_text(errors="replace")
        self.env_flags: list[str] = []

    def run(self) -> None:
        directives = DIRECTIVE.findall(self.text)
        self.env_flags = [f"--target-env={v.strip()}" for kind, _, v in directives if kind == "ENV"]
        if len(directives) == len(self.env_flags):
            raise TestError("no OPT, UNCHANGED or RUN directive")
        for kind, prefix, value in directives:
            if kind == "OPT":
                self.check_output(shlex.split(value), prefix or "CHECK")
            elif kind == "UNCHANGED":
                self.check_unchanged(shlex.split(value))
        script = "\n".join(value for kind, _, value in directives if kind == "RUN")
        for command in script.replace("\\\n", " ").splitlines():
            self.run_command(command)

    def optimize(self, flags: list[str]) -> tuple[str, str]:
        """The module's text before and after."""
        numbers = number_names(self.text)
        names = {number: name for name, number in numbers.items()}
        source, before, after = (self.scratch / n for n in (self.path.name, "in.spv", "out.spv"))
        source.write_text(rename_ids(self.text, numbers))
        self.tools.run("spirv-as", *self.env_flags, "--preserve-numeric-ids", source, "-o", before)
        self.tools.run("spirv-opt", *self.env_flags, *flags, before, "-o", after)

        def disassemble(module: Path) -> str:
            text = self.tools.run("spirv-dis", "--no-header", "--no-indent", module)
            return rename_ids(text, names)

        return disassemble(before), disassemble(after)

    def check_output(self, flags: list[str], prefix: str) -> None:
        _, after = self.optimize(flags)
        self.tools.run(self.tools.filecheck, f"--check-prefix={prefix}", self.path, stdin=after)

    def check_unchanged(self, flags: list[str]) -> None:
        before, after = self.optimize(flags)
        if before != after:
            diff = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
            raise TestError("\n".join([f"{shlex.join(flags)} changed the module", *diff]))

    def run_command(self, command: str) -> None:
        paths = {"s": self.path, "S": self.path.parent, "t": self.scratch / "t"}
        command = re.sub(r"%([sSt])\b", lambda m: shlex.quote(str(paths[m[1]])), command)
        filecheck = f'FileCheck() {{ command {shlex.quote(self.tools.filecheck)} "$@"; }}'
        self.tools.run("bash", "-eo", "pipefail", "-c", f"{NOT}\n{filecheck}\n{command}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--filecheck", default="FileCheck-14", help="LLVM's FileCheck")
    parser.add_argument("paths", type=Path, nargs="+", help="test files, or folders of them")
    options = parser.parse_args()

    tools = Tools(options.build.resolve(), options.filecheck)
    files = [f for p in options.paths for f in (sorted(p.rglob("*.spvasm")) if p.is_dir() else [p])]
    failures = 0
    for file in files:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                FileTest(file.resolve(), tools, Path(scratch)).run()
            except (TestError, OSError, subprocess.TimeoutExpired) as error:
                failures += 1
                print(f"FAIL {file}\n{error}\n")
    print(f"{len(files) - failures} of {len(files)} passed")
    return 1 if failures or not files else 0


if __name__ == "__main__":
    sys.exit(main())
