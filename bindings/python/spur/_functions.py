"""The signatures of the functions, whose work is all in the library."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, Union

from . import _native
from ._errors import SpurWarning
from ._options import OptimizeOptions, Rules
from ._reports import CheckReport, RunReport, Stage

if TYPE_CHECKING:
    from typing_extensions import Buffer, Unpack

    Module = Union[Buffer, str]
    Constants = Mapping[Any, Union[bool, int, float, str]]

T = TypeVar("T")


def _bytes(data: Module) -> bytes:
    """A copy, unless it cannot change while Spur reads it."""
    if isinstance(data, str):
        return data.encode("utf-8", "surrogateescape")
    return data if type(data) is bytes else memoryview(data).tobytes()


def _list(items: Iterable[T], name: str) -> list[T]:
    if isinstance(items, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"{name} must be a list, not one {type(items).__name__}")
    return list(items)


def _settings(constants: Constants | None) -> list[tuple[str, str]]:
    def spelled(value: object) -> str:
        return {"True": "true", "False": "false"}.get(str(value), str(value))

    return [(str(constant), spelled(value)) for constant, value in (constants or {}).items()]


def _optimizing(options: OptimizeOptions) -> dict[str, object]:
    for key in options:
        if key not in OptimizeOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument '{key}'")
    return {"env": None, "rules": None, **options}


def _warned(outcome: tuple[T, list[str]]) -> T:
    result, messages = outcome
    for message in messages:
        warnings.warn(message, SpurWarning, stacklevel=3)
    return result


def optimize(module: Module, passes: Iterable[str], **options: Unpack[OptimizeOptions]) -> bytes:
    """Validates the module, runs passes such as "-O", and validates the result."""
    return _warned(_native.optimize(_bytes(module), _list(passes, "passes"), _optimizing(options)))


def specialize(
    module: Module,
    constants: Constants,
    passes: Iterable[str] = (),
    **options: Unpack[OptimizeOptions],
) -> bytes:
    """Fixes constants by name or SpecId, and runs the passes, after "-O" if they hold no recipe."""
    flags = _list(passes, "passes")
    return _warned(
        _native.specialize(_bytes(module), _settings(constants), flags, _optimizing(options))
    )


def pipeline(
    stages: Iterable[Module],
    passes: Iterable[str] = (),
    *,
    constants: Constants | None = None,
    entry_points: Iterable[str] = (),
    drop_other_stages: bool = False,
    **options: Unpack[OptimizeOptions],
) -> list[Stage]:
    """Optimizes the stages of a graphics pipeline together, and gives them in the same order."""
    modules, flags = [_bytes(stage) for stage in _list(stages, "stages")], _list(passes, "passes")
    names = _list(entry_points, "entry_points")
    return _warned(
        _native.pipeline(
            modules, _settings(constants), flags, names, drop_other_stages, _optimizing(options)
        )
    )


def link(
    modules: Iterable[Module],
    *,
    env: str | None = None,
    rules: Rules | None = None,
    create_library: bool = False,
    allow_partial_linkage: bool = False,
    allow_pointer_mismatch: bool = False,
    use_highest_version: bool = False,
    validate_output: bool = True,
) -> bytes:
    """Joins modules, and resolves their imports."""
    options = locals()
    return _warned(_native.link([_bytes(each) for each in _list(modules, "modules")], options))


def assemble(text: Module, *, env: str | None = None, preserve_numeric_ids: bool = False) -> bytes:
    """Without `env`, a leading "; Version: 1.3" comment decides the version."""
    return _native.assemble(_bytes(text), locals())


def disassemble(
    module: Module,
    *,
    header: bool = True,
    indent: bool = True,
    friendly_names: bool = True,
    comments: bool = False,
    offsets: bool = False,
    nested_indent: bool = False,
    reorder_blocks: bool = False,
) -> str:
    """The module need not be valid."""
    return _native.disassemble(_bytes(module), locals())


def validate(module: Module, *, env: str | None = None, rules: Rules | None = None) -> None:
    """Raises a `SpurError` with a diagnostic for each of the first 20 errors."""
    _native.validate(_bytes(module), locals())


def reflect(module: Module, *, entry_point: str = "") -> dict[str, Any]:
    """What the module takes from its host, in the schema of `spirv-cross --reflect`."""
    reflection: dict[str, Any] = json.loads(_native.reflect(_bytes(module), entry_point))
    return reflection


def check(
    before: Module,
    after: Module,
    *,
    env: str | None = None,
    rules: Rules | None = None,
    seed: int = 1,
    max_steps: int | None = None,
) -> CheckReport:
    """Runs both on the same inputs, and compares what they do. "same" is evidence, not proof."""
    return _native.check(_bytes(before), _bytes(after), locals())


def run(
    module: Module,
    buffers: Mapping[Any, Buffer] | None = None,
    *,
    workgroups: tuple[int, int, int] = (1, 1, 1),
    push_constants: Buffer = b"",
    entry_point: str = "",
    specialization: Mapping[int, int] | None = None,
    subgroup_size: int = 32,
    draw_inputs: bool = True,
    seed: int = 1,
    max_steps: int | None = None,
    env: str | None = None,
    rules: Rules | None = None,
) -> RunReport:
    """Runs a module with no GPU, and raises a `ShaderFault` if that cannot finish.

    A key of `buffers` is a binding of set 0, `(set, binding)` or `(set, binding, element)`. The
    shader works in place on writable buffers, such as NumPy's arrays, and on a copy of the others.
    `specialization` has the bits of constants, by SpecId. Without `draw_inputs`, reading a resource
    that was not given is a fault.
    """
    specialization = {spec_id: int(bits) for spec_id, bits in (specialization or {}).items()}
    options = locals()
    bound: list[tuple[tuple[int, ...], object]] = [
        (_slot(key), bytearray(data) if memoryview(data).readonly else data)
        for key, data in (buffers or {}).items()
    ]
    return _native.run(_bytes(module), bound, _bytes(push_constants), options)


def _slot(key: int | tuple[int, ...]) -> tuple[int, ...]:
    numbers = key if isinstance(key, tuple) else (0, key)
    if len(numbers) not in (2, 3) or min(numbers) < 0:
        raise ValueError(f"{key!r} is not a binding, (set, binding) or (set, binding, element)")
    return (*numbers, 0)[:3]
