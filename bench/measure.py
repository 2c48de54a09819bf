"""The time that a program takes, and the size of a module."""

from __future__ import annotations

import array
import resource
import subprocess
from pathlib import Path

MAGIC = 0x07230203
HEADER_WORDS = 5


def cpu_seconds(*command: str | Path) -> float:
    """Of the whole process, in user and kernel mode. Raises CalledProcessError if it fails."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime) - (before.ru_utime + before.ru_stime)


def instruction_count(module: Path) -> int:
    words = array.array("I", module.read_bytes())
    if words[0] != MAGIC:
        words.byteswap()
    count, position = 0, HEADER_WORDS
    while position < len(words):
        count += 1
        position += max(words[position] >> 16, 1)
    return count
