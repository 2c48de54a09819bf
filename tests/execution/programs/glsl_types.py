"""The types of GLSL, and text that takes their values apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Union

from .limits import (
    INT_MIN,
)


@dataclass(frozen=True)
class Basic:
    """A scalar or a vector."""

    base: str
    size: int = 1

    def __str__(self) -> str:
        prefix = "" if self.base == "float" else self.base[0]
        return self.base if self.size == 1 else f"{prefix}vec{self.size}"

    def of(self, base: str) -> Basic:
        return Basic(base, self.size)


@dataclass(frozen=True)
class Matrix:
    size: int

    def __str__(self) -> str:
        return f"mat{self.size}"


@dataclass(frozen=True)
class Array:
    element: Type
    size: int

    def __str__(self) -> str:
        name, bracket, inner = str(self.element).partition("[")
        return f"{name}[{self.size}]{bracket}{inner}"


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple[Type, ...]

    def __str__(self) -> str:
        return self.name


Type = Union[Basic, Matrix, Array, Struct]
INT, UINT, BOOL, FLOAT = Basic("int"), Basic("uint"), Basic("bool"), Basic("float")


def parts(whole: Type) -> list[tuple[str, Type]]:
    """The selector and the type of each direct part."""
    if isinstance(whole, Struct):
        return [(f".m{i}", member) for i, member in enumerate(whole.members)]
    if isinstance(whole, Array):
        return [(f"[{i}]", whole.element) for i in range(whole.size)]
    if isinstance(whole, Matrix):
        return [(f"[{i}]", Basic("float", whole.size)) for i in range(whole.size)]
    return [(f".{c}", Basic(whole.base)) for c in "xyzw"[: whole.size] if whole.size > 1]


def contains(whole: Type, wanted: Type) -> bool:
    if isinstance(whole, Basic):
        return isinstance(wanted, Basic) and wanted.base == whole.base and wanted.size <= whole.size
    return whole == wanted or any(contains(part, wanted) for _, part in parts(whole))


def is_vector_array(whole: Type) -> bool:
    """For a `?:` of such arrays, glslang emits an OpSelect that is invalid before SPIR-V 1.4."""
    if not isinstance(whole, Array):
        return False
    inner = whole.element
    return inner.size > 1 if isinstance(inner, Basic) else is_vector_array(inner)


def scalars(text: str, whole: Type) -> list[str]:
    """Every scalar of the value, as a uint."""
    if parts(whole):
        return [s for selector, part in parts(whole) for s in scalars(text + selector, part)]
    return [f"uint(int({text}))" if whole == FLOAT else f"uint({text})"]


def digest(text: str, whole: Type) -> str:
    first, *rest = scalars(text, whole)
    return " + ".join([first, *(f"{s} * {74 * i + 37}u" for i, s in enumerate(rest))])


def integer_literal(base: str, value: int) -> str:
    if base == "uint":
        return f"{value & 0xFFFFFFFF}u"
    if value == INT_MIN:
        return "int(0x80000000u)"
    return f"({value})" if value < 0 else str(value)
