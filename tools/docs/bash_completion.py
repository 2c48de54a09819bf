#!/usr/bin/env python3
"""Writes the completion script for bash from the program's help."""

import argparse
import re
import shlex
from pathlib import Path

from program_help import Command, Program, read_program

# Whatever is neither a command nor a flag is left to bash, which completes file names.
SCRIPT = """\
_spur() {{
  local words=
  if ((COMP_CWORD == 1)); then
    words={first_words}
  elif [[ $2 == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{cases}
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
  if [[ ${{COMPREPLY[0]-}} == *= ]]; then compopt -o nospace; fi
}}
complete -o default -F _spur spur
"""

# A flag that needs its value attached keeps the "=".
FLAG = re.compile(r"(?:^|,)(-[\w-]+=?)")


def flags(command: Command) -> str:
    # A remark may describe a flag too.
    texts = [entry.term or entry.description for entry in command.entries]
    return " ".join(flag for text in texts for flag in FLAG.findall(text))


def script(program: Program) -> str:
    first_words = " ".join([*(command.name for command in program.commands), "--help", "--version"])
    cases = [f"      {each.name}) words={shlex.quote(flags(each))} ;;" for each in program.commands]
    return SCRIPT.format(first_words=shlex.quote(first_words), cases="\n".join(cases))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spur", type=Path, help="the built program")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    args.output.write_text(script(read_program(args.spur)), encoding="utf-8")


if __name__ == "__main__":
    main()
