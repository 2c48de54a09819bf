#!/usr/bin/env python3
"""Writes the program's list of passes into docs/passes.md, or checks that it is there."""

import argparse
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/passes.md"
MARKER = "<!-- tools/docs/pass_reference.py writes what follows. -->\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spur", type=Path, help="the built program")
    parser.add_argument("--check", action="store_true", help="fail instead of writing")
    args = parser.parse_args()

    passes = subprocess.check_output([args.spur, "opt", "--list-passes"], text=True)
    current = PAGE.read_text(encoding="utf-8")
    wanted = f"{current.partition(MARKER)[0]}{MARKER}\n```text\n{passes}```\n"
    if not args.check:
        PAGE.write_text(wanted, encoding="utf-8")
    elif wanted != current:
        print(f"{PAGE} is out of date; run {sys.argv[0]} {args.spur}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
