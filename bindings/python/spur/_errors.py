"""What the functions raise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ._reports import CodePlace, RunReport, SourceLocation

ErrorKind = Literal[
    "invalid-binary",
    "invalid-text",
    "invalid-module",
    "invalid-argument",
    "limit-exceeded",
    "internal",
]
FaultKind = Literal["undefined-behaviour", "out-of-steps", "unsupported"]


@dataclass(frozen=True)
class Diagnostic:
    """Only `validate` fills in the fields from `vuid` on."""

    message: str
    input: str = ""  # As in "modules[1]", where a function takes several.
    line: int | None = None  # In assembly, from 1.
    column: int | None = None  # From 1, in bytes of UTF-8.
    word: int | None = None  # In the binary, from 0.
    vuid: str = ""
    instruction: str = ""
    function: str = ""
    source: SourceLocation | None = None

    def __str__(self) -> str:
        place = f"line {self.line}" if self.line else f"word {self.word}" if self.word else ""
        return ": ".join(part for part in (self.input, place, self.message) if part)


# The arguments go to the base class whole, so that these cross between processes.
class SpurError(Exception):
    def __init__(self, kind: ErrorKind, diagnostics: list[Diagnostic]) -> None:
        super().__init__(kind, diagnostics)
        self.kind = kind
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class ShaderFault(Exception):
    """Why `run` ended before its time. `report` has what happened until then."""

    def __init__(
        self,
        kind: FaultKind,
        message: str,
        invocation: int,
        place: CodePlace | None,
        report: RunReport,
    ) -> None:
        super().__init__(kind, message, invocation, place, report)
        self.kind = kind
        self.message = message
        self.invocation = invocation
        self.place = place
        self.report = report

    def __str__(self) -> str:
        place = f"\n  {self.place.instruction}" if self.place else ""
        return f"invocation {self.invocation}: {self.message}{place}"


class SpurWarning(UserWarning):
    """The result is right, but something that was asked for was left undone."""
