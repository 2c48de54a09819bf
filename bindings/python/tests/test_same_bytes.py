import json

import pytest
import spur
from conftest import MODULES, ROOT

SOURCES = sorted(MODULES.glob("*.spvasm"))
EXAMPLES = ROOT / "examples/permutations"


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_one_module(program, tmp_path, source):
    module = spur.assemble(source.read_text())
    assert module == program("as", source, "-o", "-")
    (tmp_path / "in.spv").write_bytes(module)
    assert spur.disassemble(module).encode() == program("dis", "in.spv")
    assert spur.reflect(module) == json.loads(program("reflect", "in.spv"))
    for passes in (["-O"], ["-Os", "--strip-debug"], ["--legalize-hlsl"]):
        assert spur.optimize(module, passes) == program("opt", *passes, "in.spv", "-o", "-")
    assert spur.optimize(source.read_text(), ["-O"]) == program("opt", "-O", source, "-o", "-")


def test_options(program):
    source = MODULES / "lighting.frag.spvasm"
    text = source.read_text()
    strict = spur.optimize(text, ["-O"], strict_float=True, env="vulkan1.1")
    assert strict != spur.optimize(text, ["-O"])
    flags = ["--strict-float", "--target-env=vulkan1.1"]
    assert strict == program("opt", "-O", *flags, source, "-o", "-")
    raw = spur.disassemble(text, friendly_names=False, header=False, indent=False)
    assert raw.encode() == program("dis", "--raw-id", "--no-header", "--no-indent", source)


def test_specialize_and_pipeline(program, compile_glsl, tmp_path):
    names = ["surface.frag", "surface.vert"]
    files = [compile_glsl((EXAMPLES / name).read_text(), name) for name in names]
    specialized = spur.specialize(files[0].read_bytes(), {"SHINY": False})
    assert specialized == program("opt", "--specialize=SHINY=false", files[0], "-o", "-")

    stages = spur.pipeline([file.read_bytes() for file in files], constants={"SHINY": False})
    program("pipeline", *files, "--specialize=SHINY=false", "--out-dir", "out")
    assert [stage.kind for stage in stages] == ["fragment", "vertex"]
    assert [s.module for s in stages] == [(tmp_path / "out" / f.name).read_bytes() for f in files]
    assert stages[1].after.locations < stages[1].before.locations


def test_pipeline_of_one_module(program, compile_glsl, tmp_path):
    vertex, fragment = (
        compile_glsl((EXAMPLES / name).read_text(), name).read_bytes()
        for name in ["surface.vert", "surface.frag"]
    )
    other = spur.disassemble(fragment).replace('"main"', '"other"', 1)
    module = spur.link([vertex, fragment, spur.assemble(other)])
    (tmp_path / "all.spv").write_bytes(module)

    stages = spur.pipeline([module], entry_points=["main"], drop_other_stages=True)
    program("pipeline", "all.spv", "--entry-point=main", "--drop-other-stages", "--out-dir=out")
    assert stages[0].module == (tmp_path / "out" / "all.spv").read_bytes()
    assert '"other"' not in spur.disassemble(stages[0].module)


def test_link(program, tmp_path):
    head = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450"
    types = "%f = OpTypeFloat 32 %p = OpTypePointer Private %f %v = OpVariable %p Private"
    texts = [
        f'{head} OpDecorate %v LinkageAttributes "v" {k} {types}' for k in ("Import", "Export")
    ]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.spvasm").write_text(text)
    linked = program("link", "--create-library", "0.spvasm", "1.spvasm", "-o", "-")
    assert spur.link(texts, create_library=True) == linked
    with pytest.raises(spur.SpurError, match="'v'"):
        spur.link(texts[:1])
