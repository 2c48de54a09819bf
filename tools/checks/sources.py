#!/usr/bin/env python3
"""Checks the files that are named, from the project's root, for what no compiler here would report.

- A folder of src/ includes only those above it.
- C++ has nothing that MSVC or libc++ lacks.
- CMake downloads nothing without a hash.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

Faults = Iterator[tuple[int, str]]  # Each with its line.

# From the top down.
FOLDERS = [
    *("support", "platform", "grammar", "semantics", "binary", "text", "validate", "execute"),
    *("ir", "analysis", "edit", "fold", "passes", "optimize"),
    *("specialize", "embed", "link", "reduce", "inspect", "decode", "pipeline", "reflect"),
]

PLATFORM_FOLDER = Path("src/platform")
SYSTEM_HEADER = re.compile(r"#include <(unistd|fcntl|spawn|pthread|dlfcn|windows|io|sys/\w+)\.h>")
# Allowed only under a condition that names one of COMPILER_TESTS.
GNU_EXTENSION = re.compile(
    r"\b(__builtin_\w+|__attribute__|__int128\w*|__uint128_t|__PRETTY_FUNCTION__|__restrict__"
    r"|__typeof__|__asm__|vector_size|ssize_t|\w+intrin\.h)\b"
    r"|\bcase [\w:']+ \.\.\. |[^:] \?: "
)
COMPILER_TESTS = re.compile(
    r"#(el)?if.*(?<!!defined\()\b(__GNUC__|SPUR_HAS_VECTORS|SPUR_HAS_AVX2)\b"
)
NOT_IN_LIBCXX = re.compile(r"\bstd::(jthread|stop_token|stop_source|osyncstream)\b")


def upward_includes(path: Path, lines: list[str]) -> Faults:
    folder = path.parts[1]
    if folder not in FOLDERS:
        yield 1, f"src/{folder} has no place among the FOLDERS of {Path(__file__).name}"
        return
    below = FOLDERS[FOLDERS.index(folder) + 1 :]
    for number, line in enumerate(lines, 1):
        included = re.match(r'#include ["<]([\w.]+)/', line)
        if included and included[1] in [*below, ".."]:
            yield number, f"src/{folder} may not include from {included[1]}/"


def unportable_code(path: Path, lines: list[str]) -> Faults:
    tests_compiler: list[bool] = []  # For each #if that is open.
    for number, line in enumerate(lines, 1):
        code = line.partition("//")[0]
        if code.startswith(("#el", "#endif")):
            tests_compiler.pop()
        if code.startswith(("#if", "#el")):
            tests_compiler.append(bool(COMPILER_TESTS.match(code)) and "ifndef" not in code)
        if (found := GNU_EXTENSION.search(code)) and not any(tests_compiler):
            yield (
                number,
                f"MSVC lacks '{found[0].strip()}'; use it under #ifdef __GNUC__ or not at all",
            )
        if found := NOT_IN_LIBCXX.search(code):
            yield number, f"libc++ lacks {found[0]}"
        if SYSTEM_HEADER.match(code) and path.parent != PLATFORM_FOLDER:
            yield number, f"only {PLATFORM_FOLDER} includes the system's headers"


def unhashed_downloads(lines: list[str]) -> Faults:
    text = "\n".join(lines)
    for call in re.finditer(r"(FetchContent_Declare|ExternalProject_Add|file)\([^)]*", text):
        words = call[0].replace("(", " ").split()
        if {"URL", "DOWNLOAD"} & {*words} and not {"URL_HASH", "EXPECTED_HASH"} & {*words}:
            yield text.count("\n", 0, call.start()) + 1, "this download has no hash"


def faults_of(path: Path) -> Faults:
    if path.suffix in (".cpp", ".hpp", ".h"):
        lines = path.read_text(encoding="utf-8").splitlines()
        yield from unportable_code(path, lines)
        if path.parts[0] == "src":
            yield from upward_includes(path, lines)
    elif path.suffix == ".cmake" or path.name == "CMakeLists.txt":
        yield from unhashed_downloads(path.read_text(encoding="utf-8").splitlines())


def main() -> int:
    paths = [path for path in map(Path, sys.argv[1:]) if path.exists()]
    faults = [f"{path}:{line}: {text}" for path in paths for line, text in faults_of(path)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
