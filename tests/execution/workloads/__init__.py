"""Shapes of shader that users bring, each at any size N.

Both the unoptimized module and its fully inlined and unrolled form grow linearly in N.

Every module is a Vulkan compute shader with a workgroup of 64 x 1 x 1:

    set 0, binding 0   storage buffer, read: INPUT_WORDS words of any value
    set 0, binding 1   storage buffer, written: OUTPUT_WORDS words per invocation

The output is 32-bit floats or unsigned integers, as `Workload.result` says.
Floats stay bounded and never decide a branch, so they can be compared with a
tolerance; integers must match exactly. The entry point is `main`. Exceptions:
`descriptors` also reads N storage buffers of DESCRIPTOR_BYTES at bindings 2 and
up, and `entry_points` has `main`, `main1`, ... `main<N-1>`. Execute at a small N:
drivers limit the number of descriptors and are slow to compile large tables.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .floats import call_sites, node_graph, uber, unrolled_loops
from .integers import (
    constant_tables,
    descriptors,
    if_chains,
    interpreter,
    straight_line,
    struct_copies,
)
from .library import entry_points


@dataclass(frozen=True)
class Workload:
    """One shape of shader, at any size N."""

    about: str
    source: Callable[[int], str]
    result: Literal["float", "uint"]
    language: Literal["glsl", "spvasm"] = "glsl"
    flags: tuple[str, ...] = ()  # extra arguments for the compiler or assembler
    env: str = "vulkan1.2"  # value for --target-env


WORKLOADS: dict[str, Workload] = {
    "uber": Workload(
        "uber-shader: a switch over N materials that call shared shading functions",
        uber,
        "float",
    ),
    "call_sites": Workload(
        "N calls of functions with early returns and inout structs",
        call_sites,
        "float",
    ),
    "node_graph": Workload(
        "procedural node graph: N small functions, each called once",
        node_graph,
        "float",
    ),
    "node_graph_debug": Workload(
        "node_graph with NonSemantic debug information and embedded source",
        node_graph,
        "float",
        flags=("-gVS",),
    ),
    "unroll": Workload(
        "N [[unroll]] loops of 8 iterations over local arrays",
        unrolled_loops,
        "float",
    ),
    "struct_copies": Workload(
        "a local struct of 65 words, passed by value and modified N times",
        struct_copies,
        "uint",
    ),
    "interpreter": Workload(
        "interpreter loop: a switch with N cases over 16 registers",
        interpreter,
        "uint",
    ),
    "if_chains": Workload(
        "N conditions in if/else-if chains of 4, with N/4 variables live throughout",
        if_chains,
        "uint",
    ),
    "descriptors": Workload(
        "N storage buffers, each with its own types and decorations",
        descriptors,
        "uint",
    ),
    "entry_points": Workload(
        "a library of N entry points that call the same functions",
        entry_points,
        "uint",
        language="spvasm",
    ),
    "constant_tables": Workload(
        "N uvec2 constants in lookup tables indexed at run time",
        constant_tables,
        "uint",
    ),
    "straight_line": Workload(
        "N rounds of hash-like integer arithmetic in one block",
        straight_line,
        "uint",
    ),
}
