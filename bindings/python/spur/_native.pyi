from collections.abc import Mapping

from ._reports import CheckReport, RunReport, Stage

_Options = Mapping[str, object]
_Settings = list[tuple[str, str]]
_Warnings = list[str]

version: str

def assemble(text: bytes, options: _Options, /) -> bytes: ...
def disassemble(module: bytes, options: _Options, /) -> str: ...
def validate(module: bytes, options: _Options, /) -> None: ...
def reflect(module: bytes, entry_point: str, /) -> str: ...
def optimize(module: bytes, passes: list[str], options: _Options, /) -> tuple[bytes, _Warnings]: ...
def specialize(
    module: bytes, constants: _Settings, passes: list[str], options: _Options, /
) -> tuple[bytes, _Warnings]: ...
def pipeline(
    stages: list[bytes],
    constants: _Settings,
    passes: list[str],
    entry_points: list[str],
    drop_others: bool,
    options: _Options,
    /,
) -> tuple[list[Stage], _Warnings]: ...
def link(modules: list[bytes], options: _Options, /) -> tuple[bytes, _Warnings]: ...
def check(before: bytes, after: bytes, options: _Options, /) -> CheckReport: ...
def run(
    module: bytes,
    buffers: list[tuple[tuple[int, ...], object]],
    push_constants: bytes,
    options: _Options,
    /,
) -> RunReport: ...
