#!/usr/bin/env python3
"""Checks that debug information stays valid through every recipe, and never changes the code."""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from compare import Tools, shaders

RECIPES = ("-O", "-Os", "--legalize-hlsl")
STRIP = ["--strip-nonsemantic", "--strip-debug"]
ID = re.compile(r"%\d+")


def code_of(text):
    """The functions, with globals spelt by what they are and other ids by order of appearance."""
    globals_part, _, functions = text.partition("= OpFunction ")
    names = {}

    def spell(match):
        return names.setdefault(match[0], f"%{len(names) - global_count}")

    for result, definition in re.findall(r"^(%\d+) = (.*)$", globals_part, re.MULTILINE):
        names[result] = f"({ID.sub(lambda id_: names.get(id_[0], ''), definition)})"
    global_count = len(names)
    return ID.sub(spell, functions).splitlines()


def faults_of(module, env, tools):
    def code_after(flags):
        binary = tools.optimize(module, env, ["--validate-after-all", *flags])
        text = tools.run(tools.build / "spur", "dis", "--raw-id", "--no-indent", stdin=binary)
        return code_of(text.decode())

    for recipe in RECIPES:
        first, last = code_after([*STRIP, recipe]), code_after([recipe, *STRIP])
        if first != last:
            difference = list(difflib.unified_diff(first, last, lineterm="", n=1))[2:12]
            yield "\n".join([f"{recipe} gives other code with debug information", *difference])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--glslang", type=Path, required=True)
    parser.add_argument("--programs", type=int, default=6, help="how many random programs")
    options = parser.parse_args()

    tools = Tools(options.build.resolve(), options.glslang, driver=Path())
    tested = [shader for shader in shaders(range(options.programs)) if shader.language == "glsl"]
    failures = 0
    for shader in tested:
        with tempfile.TemporaryDirectory() as folder:
            module = tools.compile(replace(shader, compiler_flags=("-gVS",)), Path(folder))
            try:
                faults = list(faults_of(module, shader.env, tools))
            except subprocess.CalledProcessError as error:
                faults = [error.stderr.decode(errors="replace")]
        if faults:
            failures += 1
            print(f"FAIL {shader.name}", *faults, sep="\n")
    print(f"{len(tested)} shaders, {failures} with faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
