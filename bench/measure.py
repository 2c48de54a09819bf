"""What the benchmarks share: finding programs, timing them, and the size of a module."""

from __future__ import annotations

import array
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

MAGIC = 0x07230203
HEADER_WORDS = 5
LOCAL_TOOLS = Path(__file__).resolve().parents[1] / ".deps/conda/bin"


def find_peer(given: Path | None) -> Path:
    program = shutil.which("spirv-opt", path=given)
    if not program:
        sys.exit(f"spirv-opt is not in {given or 'the PATH'}; name its folder with PEER or --peer")
    return Path(program).resolve().parent


def find_glslang() -> Path:
    folders = os.pathsep.join([str(LOCAL_TOOLS), *os.get_exec_path()])
    program = shutil.which("glslangValidator", path=folders)
    if not program:
        sys.exit("glslang is not installed; `tools/setup.sh demo` installs it")
    return Path(program)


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
