#!/usr/bin/env python3
"""Runs the fenced examples of the manual's pages: examples.py BUILD PAGE...

Each page starts in a folder that prepare.sh has filled. A block is taken by its language:

any      If the first line is a comment with only a file's name, the block is saved there.
sh       Must succeed.
console  Each command after "$ " must print the lines below it. "..." stands for any text.
cpp      Is linked with its page's entry in CALLERS, which must then succeed.
cmake    Is added to a project that has an `app`, and built; unless it has a <placeholder>.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) ([\w./-]+)\n")
LOAD = """
#include <fstream>
#include <spur/text.hpp>
std::vector<uint32_t> load(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return *spur::read_module(std::string(std::istreambuf_iterator<char>(file), {}));
}
"""
CALLERS = {
    "README.md": 'int main() { return !make_fast(load("shader.spv")); }',
    "api.md": 'int main() { return !link_and_optimize(load("main.spv"), load("library.spv")); }',
    "reflection.md": 'int main() { return !*writes_descriptors(load("mesh.vert.spv")); }',
    "specializing.md": 'int main() { return !without_light(load("surface.frag.spv")); }',
    "reducer.md": """bool crashes_my_compiler(std::span<const uint32_t>) { return true; }
                     int main() { return !shrink(load("shader.spv")); }""",
}
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(app CXX)
file(WRITE app.cpp "int main() {}")
add_executable(app app.cpp)
"""


def shell(command, check=True):
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not check or done.returncode == 0, f"{command}\nfailed:\n{done.stdout}"
    return done.stdout


def check_transcript(transcript):
    for entry in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        pattern = re.escape(expected).replace(re.escape("...\n"), ".*").replace(r"\.\.\.", ".*")
        printed = shell(command, check=" error: " not in expected)
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{command}\nprinted:\n{printed}"


def run_block(page, language, text):
    if name := FILE_NAME.match(text):
        Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
        Path(name[1]).write_text(text)
    elif language == "sh":
        shell(text)
    elif language == "console":
        check_transcript(text)
    elif language == "cpp":
        Path("example.cpp").write_text(text + LOAD + CALLERS[page.name])
        shell(f"c++ -std=c++20 -I'{ROOT}/include' example.cpp build/src/libspur.a && ./a.out")
    elif language == "cmake" and not re.search(r" <\w+>", text):
        project = Path("CMakeLists.txt")
        project.write_text((project.read_text() if project.exists() else PROJECT) + text)
        shell("""cmake --install build --prefix installed
                 cmake -B built -DCMAKE_PREFIX_PATH="$PWD/installed" && cmake --build built""")
    else:
        assert language in ("", "text", "cmake"), f"nothing runs a block of {language}"


def main():
    build, *pages = (Path(path).resolve() for path in sys.argv[1:])
    os.environ["PATH"] = f"{build}:{ROOT}/.deps/conda/bin:{os.environ['PATH']}"
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    failures = 0
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["TMPDIR"] = folder
            try:
                shell(f"'{ROOT}/tests/docs/prepare.sh' '{ROOT}' '{build}'")
                for language, text in BLOCK.findall(page.read_text()):
                    run_block(page, language, text)
            except AssertionError as error:
                failures += 1
                print(f"FAIL {page.name}: {error}")
    print(f"{len(pages) - failures} of {len(pages)} pages passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
