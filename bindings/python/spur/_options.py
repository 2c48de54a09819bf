"""What the functions take."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict


@dataclass(frozen=True)
class Limits:
    """The specification's universal limits, where they are to be other than it says."""

    struct_members: int | None = None
    struct_depth: int | None = None
    local_variables: int | None = None
    global_variables: int | None = None
    switch_branches: int | None = None
    function_arguments: int | None = None
    control_flow_nesting: int | None = None
    access_chain_indexes: int | None = None
    id_bound: int | None = None


@dataclass(frozen=True)
class Rules:
    """Changes to the validator's rules. A descriptor has a size and an alignment, if known."""

    relax_struct_store: bool = False
    relax_logical_pointer: bool = False
    before_hlsl_legalization: bool = False
    relax_block_layout: bool = False
    uniform_buffer_standard_layout: bool = False
    scalar_block_layout: bool = False
    workgroup_scalar_block_layout: bool = False
    skip_block_layout: bool = False
    allow_local_size_id: bool = False
    allow_offset_texture_operand: bool = False
    allow_vulkan_32_bit_bitwise: bool = False
    extra_rules: bool = True
    buffer_descriptor: tuple[int, int] = (0, 0)
    image_descriptor: tuple[int, int] = (0, 0)
    sampler_descriptor: tuple[int, int] = (0, 0)
    tensor_descriptor: tuple[int, int] = (0, 0)
    limits: Limits = field(default_factory=Limits)


class OptimizeOptions(TypedDict, total=False):
    """The keywords of `optimize`, `specialize` and `pipeline`, with the program's defaults."""

    env: str | None
    rules: Rules | None
    preserve_bindings: bool
    preserve_spec_constants: bool
    preserve_interface: bool
    strict_float: bool
    validate_input: bool
    validate_output: bool
    validate_after_each_pass: bool
    max_id_bound: int
    bisect_limit: int
