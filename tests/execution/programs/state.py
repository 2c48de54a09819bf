"""What is in scope while a program is generated, and its source of chance."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from .glsl_types import (
    BOOL,
    INT,
    Basic,
    Matrix,
    Type,
)
from .limits import (
    MAX_INLINED_STATEMENTS,
    MAX_ITERATIONS,
    MAX_TRIPS,
)

T = TypeVar("T")


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True


@dataclass
class Function:
    name: str
    result: Type | None
    parameters: list[tuple[str, Type]] = field(default_factory=list)
    statements: int = 0  # After inlining.
    iterations: int = 0
    uses_subgroups: bool = False


@dataclass
class State:
    """What is in scope at the point being generated, and what is allowed there."""

    random: random.Random
    subgroups: bool
    function: Function = field(default_factory=lambda: Function("main", None))
    functions: list[Function] = field(default_factory=list)
    aggregates: list[Type] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    enclosing: list[str] = field(default_factory=list)  # Each "loop", "switch" or "if".
    names: int = 0

    def pick(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def weighted(self, *options: tuple[float, T]) -> T:
        return self.random.choices(options, [weight for weight, _ in options])[0][1]

    def one_of(self, *options: tuple[float, Callable[[], T]]) -> T:
        """Like `weighted`, but generates only the chosen alternative."""
        return self.weighted(*options)()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def repetitions(self) -> int:
        """How often the current point can run in one call of its function."""
        return int((MAX_TRIPS + 1) ** self.enclosing.count("loop"))

    def subgroups_allowed(self) -> bool:
        return self.subgroups and "switch" not in self.enclosing

    def callable(self, result: Type | None = None) -> list[Function]:
        return [
            callee
            for callee in self.functions
            if result in (None, callee.result)
            and (self.subgroups_allowed() or not callee.uses_subgroups)
            and self.function.statements + callee.statements <= MAX_INLINED_STATEMENTS
            and self.function.iterations + self.repetitions() * callee.iterations <= MAX_ITERATIONS
        ]

    @contextmanager
    def scope(self, construct: str | None = None) -> Iterator[None]:
        variables, enclosing = len(self.variables), len(self.enclosing)
        self.enclosing += [construct] if construct else []
        yield
        del self.variables[variables:], self.enclosing[enclosing:]

    def integer_type(self) -> Basic:
        return Basic(self.pick(("int", "uint")), self.weighted((7, 1), (1, 2), (1, 3), (1, 4)))

    def any_type(self) -> Type:
        return self.weighted(
            (10, self.integer_type()),
            (2, BOOL),
            (2, Basic("float", self.between(1, 4))),
            (0.7, Matrix(self.between(2, 3))),
            (5, self.pick(self.aggregates or [INT])),
        )
