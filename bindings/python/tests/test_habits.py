import array
import pickle
import sys
import threading

import numpy as np
import pytest
import spur
from conftest import MODULES

TEXT = (MODULES / "sum.comp.spvasm").read_text()
MODULE = spur.assemble(TEXT)
INVALID = """OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%odd = OpTypeInt 7 0
%odder = OpTypeFloat 9
"""


def test_takes_anything_like_bytes():
    words = np.frombuffer(MODULE, np.uint32)
    expected = spur.optimize(MODULE, ["-O"])
    assert type(expected) is bytes
    misaligned, strided = memoryview(b"." + MODULE)[1:], words.repeat(2)[::2]
    for data in (bytearray(MODULE), array.array("I", MODULE), words, misaligned, strided):
        assert spur.optimize(data, ("-O",)) == expected


def test_errors_carry_diagnostics():
    with pytest.raises(spur.SpurError) as caught:
        spur.validate(INVALID)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.kind == "invalid-module"
    assert [each.line for each in error.diagnostics] == [4, 5]
    assert error.diagnostics[0].instruction.endswith("OpTypeInt 7 0")
    assert str(error).startswith("line 4: ")

    with pytest.raises(spur.SpurError) as caught:
        spur.assemble("OpNop\n  OpNope")
    assert (caught.value.diagnostics[0].line, caught.value.diagnostics[0].column) == (2, 3)
    with pytest.raises(spur.SpurError, match=r"^modules\[1\]: "):
        spur.link([MODULE, "OpNope"])
    with pytest.raises(spur.SpurError, match="no OpFunctionEnd"):
        spur.optimize(MODULE[:-12], ["-O"])


def test_wrong_arguments_are_named():
    with pytest.raises(spur.SpurError, match="unknown flag '--fast'"):
        spur.optimize(MODULE, ["--fast"])
    with pytest.raises(spur.SpurError, match="unknown environment 'vulkan9'"):
        spur.validate(MODULE, env="vulkan9")
    with pytest.raises(TypeError, match="strict"):
        spur.optimize(MODULE, ["-O"], strict=True)
    with pytest.raises(TypeError, match="passes must be a list"):
        spur.optimize(MODULE, "-O")
    with pytest.raises(TypeError, match="max_id_bound"):
        spur.optimize(MODULE, ["-O"], max_id_bound=-1)
    with pytest.raises(TypeError, match="bytes-like"):
        spur.optimize(MODULES / "sum.comp.spvasm", ["-O"])


def test_rules_reach_the_validator():
    spur.validate(MODULE, env="vulkan1.1")
    with pytest.raises(spur.SpurError, match="members"):
        spur.validate(MODULE, rules=spur.Rules(limits=spur.Limits(struct_members=1)))


def test_warnings_are_pythons():
    with pytest.warns(spur.SpurWarning, match="no ") as caught:
        spur.optimize(MODULE, ["--set-spec-const-default-value=77:1"])
    assert caught[0].filename == __file__


def test_strings_that_are_not_utf8_come_back():
    module = spur.assemble(b'OpSourceExtension "caf\xe9"')
    assert spur.assemble(spur.disassemble(module)) == module


def test_other_threads_run_meanwhile():
    gate, has_run = threading.Lock(), threading.Event()
    gate.acquire()
    thread = threading.Thread(target=lambda: gate.acquire() and has_run.set())
    interval = sys.getswitchinterval()
    # This thread now keeps the GIL until it gives it up.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        gate.release()
        assert any(spur.optimize(MODULE, ["-O"]) and has_run.is_set() for _ in range(100_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
