#!/usr/bin/env python3
"""Writes the man page from the program's help."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from program_help import Command, Program, read_program


def literal(text: str) -> str:
    """The leading escape keeps a dot or an apostrophe from starting a request."""
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-")


def command_section(command: Command) -> Iterator[str]:
    yield f'.SH "SPUR {command.name.upper()}"'
    yield rf"\fB{literal(command.usage)}\fR"
    yield ".PP"
    yield literal(f"{command.summary}.")
    for entry in command.entries:
        yield f".TP\n\\fB{literal(entry.term)}\\fR" if entry.term else ".PP"
        yield literal(entry.description)


def page(program: Program) -> Iterator[str]:
    yield f'.TH SPUR 1 "" "{program.version}"'
    yield ".SH NAME"
    yield rf"spur \- {literal(program.summary)}"
    yield ".SH SYNOPSIS"
    yield rf"\fB{literal(program.usage)}\fR"
    yield ".SH COMMANDS"
    for command in program.commands:
        yield f".TP\n.B {command.name}"
        yield literal(command.summary)
    for command in program.commands:
        yield from command_section(command)
    yield '.SH "SEE ALSO"'
    yield r"The manual is in \fIshare/doc/spur\fR, under the prefix of the installation."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spur", type=Path, help="the built program")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    args.output.write_text("\n".join(page(read_program(args.spur))) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
