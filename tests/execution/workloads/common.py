"""What all workloads share: their buffers, and a source of constants."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

INPUT_WORDS = 1024
OUTPUT_WORDS = 4
DESCRIPTOR_BYTES = 256

T = TypeVar("T")


class Random:
    """A 64-bit linear congruential generator: the same on every Python version."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def word(self) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64
        return self._state >> 32

    def below(self, limit: int) -> int:
        return self.word() * limit >> 32

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def uint(self) -> str:
        """An odd GLSL uint literal; multiplying by it loses no bits."""
        return f"{self.word() | 1}u"

    def unit(self) -> str:
        """A GLSL float literal in [0.1, 0.9)."""
        return f"0.{1000 + self.below(8000)}"

    def vec(self, size: int) -> str:
        return f"vec{size}({', '.join(self.unit() for _ in range(size))})"


PRELUDE = f"""\
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(std430, set = 0, binding = 0) readonly buffer Src {{ uint src[]; }};
layout(std430, set = 0, binding = 1) writeonly buffer Dst {{ uvec4 dst[]; }};
#define WORD(i) src[(gl_GlobalInvocationID.x + (i)) & {INPUT_WORDS - 1}u]
#define UNIT(i) (float(WORD(i) & 65535u) / 65536.0)
#define UNIT4(i) unpackUnorm4x8(WORD(i))
#define EMIT_UINT(v) dst[gl_GlobalInvocationID.x] = (v)
#define EMIT_FLOAT(v) EMIT_UINT(floatBitsToUint(v))
"""


def compute_shader(declarations: Iterable[str], body: Iterable[str]) -> str:
    return "\n".join([PRELUDE, *declarations, "void main() {", *body, "}", ""])
