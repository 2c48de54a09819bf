"""What the functions give."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class SourceLocation:
    """A place in the shader's source, from the module's debug information."""

    file: str
    line: int
    column: int  # 0 if it is unknown.
    text: str  # That line, if the module embeds its source.


@dataclass(frozen=True)
class CodePlace:
    instruction: str
    source: SourceLocation | None


@dataclass(frozen=True)
class StageSize:
    """Locations and components are those that a stage hands to the next."""

    locations: int
    components: int
    instructions: int


@dataclass(frozen=True)
class Stage:
    kind: str  # As in "vertex" and "tessellation control".
    module: bytes = field(repr=False)
    before: StageSize
    after: StageSize


@dataclass(frozen=True)
class Difference:
    entry_point: str
    what: str  # The output that differs, or else what the second module does wrong.
    before: str
    after: str
    place_before: CodePlace | None
    place_after: CodePlace | None
    inputs: dict[str, str]


@dataclass(frozen=True)
class CheckReport:
    """True only if the verdict is "same", so that `assert spur.check(a, b)` means that."""

    verdict: Literal["same", "differs", "undecided"]
    difference: Difference | None
    reason: str  # Why it is undecided.
    runs: int
    blocks_reached: int
    blocks: int

    def __bool__(self) -> bool:
        return self.verdict == "same"


@dataclass(frozen=True)
class RunReport:
    outputs: dict[str, str]  # What it wrote, other than to the buffers that were given.
    undefined: list[str]  # The places in those buffers where it left an undefined value.
    printed: list[str]  # The lines of DebugPrintf.
    steps: int
