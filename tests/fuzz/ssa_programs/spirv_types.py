"""Types, and values that have one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Type:
    kind: str  # The end of its opcode's name.
    parts: tuple[Type, ...] = ()
    width: int = 0
    is_signed: bool = False
    storage: str = ""
    layout: str = ""  # "explicit" or "block" in a buffer.

    @property
    def lane(self) -> Type:
        return self.parts[0] if self.kind == "Vector" else self

    @property
    def lanes(self) -> int:
        return len(self.parts) if self.kind == "Vector" else 1

    @property
    def is_aggregate(self) -> bool:
        return self.kind in ("Array", "Struct")

    @property
    def pointee(self) -> Type:
        return self.parts[0]

    def holds(self, kind: str) -> bool:
        return self.kind == kind or any(part.holds(kind) for part in self.parts)

    def scalar_count(self) -> int:
        return sum(part.scalar_count() for part in self.parts) or 1

    def byte_size(self) -> int:
        """Generous enough for every layout rule."""
        if self.is_aggregate:
            return sum(part.byte_size() for part in self.parts)
        return 128 if self.kind == "Matrix" else 32

    def with_layout(self, layout: str) -> Type:
        if not self.is_aggregate:
            return self
        inner = layout and "explicit"
        return Type(self.kind, tuple(part.with_layout(inner) for part in self.parts), layout=layout)


@dataclass(frozen=True)
class Value:
    id: str
    type: Type
    root: str = ""  # Of a pointer: the variable or parameter that it points into.

    def __str__(self) -> str:
        return self.id


def integer(width: int, is_signed: bool = False) -> Type:
    return Type("Int", width=width, is_signed=is_signed)


def vector(lane: Type, lanes: int) -> Type:
    return lane if lanes == 1 else Type("Vector", (lane,) * lanes)


def array(element: Type, length: int) -> Type:
    return Type("Array", (element,) * length)


def pointer(storage: str, pointee: Type) -> Type:
    return Type("Pointer", (pointee,), storage=storage)


@cache
def paths(whole: Type, wanted: Type) -> list[tuple[int, ...]]:
    """The indexes that lead to each part of that type, whatever its layout."""
    here = [()] if whole.with_layout("") == wanted else []
    return here + [(i, *rest) for i, part in enumerate(whole.parts) for rest in paths(part, wanted)]


VOID = Type("Void")
BOOL = Type("Bool")
UINT = integer(32)
INT = integer(32, True)
FLOAT = Type("Float", width=32)
