import struct

import numpy as np
import pytest
import spur

SCALE = """#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 4) in;
layout(constant_id = 3) const bool kDoubles = false;
layout(binding = 0) readonly buffer In { float values[]; };
layout(set = 1, binding = 2) buffer Out { float scaled[]; };
layout(push_constant) uniform Push { float factor; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  scaled[i] = values[i] * factor + (kDoubles ? values[i] : 0.0);
  if (i == 5) debugPrintfEXT("at %u", i);
}
"""


@pytest.fixture
def scale(compile_glsl):
    return compile_glsl(SCALE, "scale.comp").read_bytes()


def test_works_on_arrays_in_place(scale):
    values, scaled = np.arange(8, dtype=np.float32), np.zeros((2, 4), np.float32)
    report = spur.run(
        scale,
        {0: values.tobytes(), (1, 2): scaled},
        workgroups=(2, 1, 1),
        push_constants=struct.pack("f", 3),
        specialization={3: True},
    )
    np.testing.assert_array_equal(scaled.ravel(), values * 4)
    assert report.printed == ["at 5"]


def test_refuses_an_array_with_gaps(scale):
    with pytest.raises(ValueError, match="contiguous"):
        spur.run(scale, {(1, 2): np.zeros(8, np.float32)[::2]})


def test_a_fault_is_raised(scale):
    with pytest.raises(spur.ShaderFault) as caught:
        spur.run(scale, {(1, 2): bytearray(8)})
    assert (caught.value.kind, caught.value.invocation) == ("undefined-behaviour", 2)
    with pytest.raises(spur.ShaderFault):
        spur.run(scale, {(1, 2): bytearray(16)}, draw_inputs=False)


def test_check(scale):
    assert spur.check(scale, spur.optimize(scale, ["-O"]))
    report = spur.check(scale, spur.disassemble(scale).replace("OpFMul", "OpFSub"))
    assert not report
    assert report.verdict == "differs"
    assert "OpStore" in report.difference.place_after.instruction
