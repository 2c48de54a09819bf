import re

import pytest
import spur
from conftest import MODULES, ROOT

DOUBLE = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
void main() { values[gl_GlobalInvocationID.x] *= 2.0; }
"""


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, tmp_path, monkeypatch, compile_glsl):
    monkeypatch.chdir(tmp_path)
    compile_glsl(DOUBLE, "double.comp")
    (tmp_path / "shader.spv").write_bytes(spur.assemble((MODULES / "blit.frag.spvasm").read_text()))
    examples = re.findall(r"^```python\n(.*?)^```$", (ROOT / page).read_text(), re.M | re.S)
    assert examples
    for example in examples:
        names = {}
        exec(example, names)
        for name, test in list(names.items()):
            if name.startswith("test_"):
                test()
