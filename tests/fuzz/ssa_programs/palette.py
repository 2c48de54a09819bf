"""The choices that hold for a whole program."""

from __future__ import annotations

import random

from .spirv_types import BOOL, FLOAT, INT, UINT, Type, array, integer, vector

EDGE_NUMBERS = (5, 7, 8, 15, 16, 31, 32, 127, 128, 255, 256, 65535, 2**31 - 1, 2**31, -1, -2, -8)
MAX_SCALARS = 40


class Palette(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        # Before SPIR-V 1.4 there is no logical copy, and no select of aggregates.
        self.is_modern = self.chance(0.7)
        self.uses_undefined = self.chance(0.15)
        self.uses_specialization = self.chance(0.15)
        self.stores_narrow_numbers = self.chance(0.2)
        self.has_variable_pointers = self.chance(0.25)
        self.crosses_buffers = self.has_variable_pointers and self.chance(0.7)
        self.numbers = [0, 1, 1, 2, 3, 4, *self.sample(EDGE_NUMBERS, self.randint(1, 6))]
        widths = (32, 64) if self.stores_narrow_numbers else (8, 16, 32, 32, 64)
        self.integers = [self.choice((UINT, INT))]
        self.integers += [integer(width, self.chance(0.5)) for width in widths if self.chance(0.2)]
        self.scalars = self.integers + ([FLOAT, FLOAT] if self.chance(0.4) else [])
        self.types = [*self.scalars, *self.scalars, BOOL]
        self._add_composites()
        self._favour: dict[str, int] = {}

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def favoured(self, weights: dict[str, float]) -> str:
        """One of the names. The program likes some of them much more, and some hardly at all."""
        for name in weights:
            if name not in self._favour:
                self._favour[name] = self.choice((1, 10, 10, 20, 50))
        return self.choices(list(weights), [self._favour[n] * w for n, w in weights.items()])[0]

    def favoured_of(self, names: str) -> str:
        return self.favoured(dict.fromkeys(names.split(), 1))

    def recent(self, items: list):
        if self.chance(0.4):
            return self.choice(items)
        return items[-1 - min(int(self.expovariate(0.5)), len(items) - 1)]

    def any_type(self) -> Type:
        return self.choice(self.types)

    def _add_composites(self) -> None:
        for _ in range(self.choice((0, 1, 1, 2, 3))):
            column = vector(self.choice(self.scalars), self.randint(2, 4))
            self.types += [column, column]
            if self.chance(0.4):
                self.types.append(vector(BOOL, column.lanes))
            if column.lane == FLOAT and self.chance(0.4):
                self.types.append(Type("Matrix", (column,) * self.randint(2, 3)))
        for _ in range(self.randint(0, 4)):
            if self.chance(0.5):
                aggregate = array(self.any_type(), self.choice((1, 2, 2, 3, 4, 4, 5, 8, 16)))
            else:
                aggregate = Type("Struct", tuple(self.choices(self.types, k=self.randint(1, 4))))
            if aggregate.scalar_count() <= MAX_SCALARS:
                self.types += [aggregate] * self.randint(1, 3)
