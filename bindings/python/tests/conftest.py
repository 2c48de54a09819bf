"""The tests run on an installed wheel, and compare it with the program that it installs."""

import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
MODULES = ROOT / "tools/training/modules"


@pytest.fixture
def program(tmp_path):
    def run(*arguments):
        command = [Path(sysconfig.get_path("scripts")) / "spur", *arguments]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout

    return run


@pytest.fixture
def compile_glsl(tmp_path):
    def run(source, name):
        (tmp_path / name).write_text(source)
        output = tmp_path / f"{name}.spv"
        command = [ROOT / ".deps/conda/bin/glslang", "--quiet", "-V", name, "-o", output]
        subprocess.run(command, cwd=tmp_path, check=True)
        return output

    return run
