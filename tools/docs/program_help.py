"""Reads the commands and their flags from the program's help."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path

# Where the descriptions of options begin. A longer option has a line to itself.
DESCRIPTION_COLUMN = 30


@dataclass
class Entry:
    """An operand, an option or a pass. A remark between them has no term."""

    term: str
    description: str


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Program:
    summary: str
    usage: str
    version: str
    commands: list[Command]


def output_lines(spur: Path, *arguments: str) -> list[str]:
    return subprocess.check_output([spur, *arguments], encoding="utf-8").splitlines()


def read_command(spur: Path, name: str) -> Command:
    summary, usage, *lines = output_lines(spur, name, "--help")
    command = Command(name, summary, usage.removeprefix("Usage: "))
    for line, following in zip(lines, [*lines[1:], ""]):
        if not line or line.endswith(":") or line.startswith("    "):
            continue
        if following.startswith("    "):
            entry = Entry(line.strip(), following.strip())
        elif line.startswith("  "):
            entry = Entry(line[:DESCRIPTION_COLUMN].strip(), line[DESCRIPTION_COLUMN:])
        else:
            entry = Entry("", line)
        command.entries.append(entry)
    return command


def read_program(spur: Path) -> Program:
    summary, usage, *lines = output_lines(spur, "--help")
    commands = [read_command(spur, line.split()[0]) for line in lines if line.startswith("  ")]
    version = output_lines(spur, "--version")[0].partition(",")[0]
    return Program(summary, usage.removeprefix("Usage: "), version, commands)
