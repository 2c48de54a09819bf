"""Selections, switches and loops, and the ways out of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from .builder import Edge, Target
from .spirv_types import BOOL, VOID, Type, Value
from .values import Values

MAX_REPEATS = 150


@dataclass(frozen=True)
class Place:
    """Where the current block may branch to with no merge instruction."""

    loop_merge: Target | None = None
    continue_target: Target | None = None
    switch_merge: Target | None = None
    selection_merge: Target | None = None
    may_return: bool = True
    depth: int = 0

    def far_exits(self) -> list[Target]:
        return [it for it in (self.loop_merge, self.continue_target, self.switch_merge) if it]


@dataclass(frozen=True)
class Count:
    start: Value
    limit: Value
    step: int
    test: str
    most_trips: int
    is_index: bool  # It goes through all from 0 to its limit.


class Control:
    """`statements` adds a few, and may end the block."""

    def __init__(self, values: Values, returns: Type, statements: Callable[[], None]) -> None:
        self.values = values
        self.code = values.code
        self.module = values.module
        self.palette = values.palette
        self.returns = returns
        self.statements = statements
        self.place = Place()

    def leave_function(self) -> None:
        if self.returns == VOID:
            self.code.end("OpReturn")
        else:
            self.code.end("OpReturnValue", self.values.pick(self.returns))

    def conditional_exit(self) -> None:
        exits = [*self.place.far_exits(), *filter(None, [self.place.selection_merge])]
        if not exits or self.palette.chance(0.4):
            self.selection(first_arm_leaves=True)
            return
        onwards = self.code.target()
        self._fork(self.values.pick(BOOL), self.palette.choice(exits), onwards)
        self.code.enter(onwards)

    def selection(self, first_arm_leaves: bool = False) -> None:
        condition, merge = self.values.pick(BOOL), self.code.target()
        arms = [self.code.target() for _ in range(self.palette.randint(1, 2))]
        hint = self.palette.choice(["None"] * 8 + ["Flatten", "DontFlatten"])
        self.code.emit("OpSelectionMerge", merge.label, hint)
        self._fork(condition, *[*arms, merge][:2])
        with self._inside(selection_merge=merge):
            for arm in arms:
                self.code.enter(arm)
                self._body(first_arm_leaves and arm is arms[0])
                self.code.jump(merge)
        self.code.enter(merge)

    def switch(self) -> None:
        selector, merge = self.values.index(self.palette.choice((2, 4, 8, 99))), self.code.target()
        arms = [self.code.target() for _ in range(self.palette.randint(1, 4))]
        default = self.palette.choice([*arms, merge])
        cases = [it for it in arms if it is not default or self.palette.chance(0.3)]
        cases = [it for it in cases for _ in range(self.palette.choice((1, 1, 2)))]
        numbers = self.palette.sample(range(len(cases) + 2), len(cases))
        self.code.emit("OpSelectionMerge", merge.label, "None")
        pairs = (f"{number} {case.label}" for number, case in zip(numbers, cases))
        self.code.end("OpSwitch", selector, default.label, *pairs, targets=(default, *cases))
        with self._inside(switch_merge=merge, selection_merge=None):
            for arm, following in zip(arms, [*arms[1:], merge]):
                self.code.enter(arm)
                self._body()
                self.code.jump(following if self.palette.chance(0.3) else merge)
        self.code.enter(merge)

    def loop(self, trips: int | None = None, work: Callable[[Value], None] | None = None) -> None:
        """With `work`, whose argument counts from 0 to `trips`, that is the body."""
        code, count = self.code, self._count(trips)
        header, latch, merge = code.target(), code.target(), code.target()
        code.jump(header)
        entering = header.edges[0]
        code.begin(header)
        # Their inputs are known only at the end.
        first_phi, initial = len(code.lines), [*code.registers, count.start]
        phis = [replace(value, id=self.module.new_id()) for value in initial]
        code.lines += [""] * len(phis)
        code.available += phis
        *code.registers, counter = phis

        repeats = code.repeats
        code.repeats *= count.most_trips + 1
        following = self._trip(count, counter, (header, latch, merge), work)
        code.repeats = repeats
        back = header.edges[1]
        for at, (phi, old, new) in enumerate(zip(phis, initial, [*back.registers, following])):
            inputs = f"{old} {entering.source} {new} {back.source}"
            code.lines[first_phi + at] = f"{phi} = OpPhi {self.module.type_id(phi.type)} {inputs}"
        code.enter(merge)

    def _trip(
        self,
        count: Count,
        counter: Value,
        targets: tuple[Target, Target, Target],
        work: Callable[[Value], None] | None,
    ) -> Value:
        """From the header's end to the back edge. Gives the counter's next value."""
        code, body, (header, latch, merge) = self.code, self.code.target(), targets
        registers = code.registers[:]

        def test(value: Value) -> Value:
            return code.make(BOOL, count.test, value, count.limit)

        late_places = ["middle"] * (not work) + ["latch"] * (count.most_trips > 0)
        tested_in = self.palette.choice(["header", "body", "body", *late_places])
        condition = test(counter) if tested_in == "header" else None
        hint = self.palette.choice(("None", "None", "None", "Unroll", "Unroll", "DontUnroll"))
        code.emit("OpLoopMerge", merge.label, latch.label, hint)
        code.branch(condition, body, merge) if condition else code.jump(body)
        code.enter(body)
        outside = {"switch_merge": None, "selection_merge": None}
        with self._inside(loop_merge=merge, continue_target=latch, **outside):
            if tested_in == "middle":
                with self._inside(continue_target=None):
                    self.statements()
            if tested_in in ("body", "middle") and code.block:
                code.branch(test(counter), rest := code.target(), merge)
                code.enter(rest)
            outer = self.values.counters
            self.values.counters = outer + [(counter, count.most_trips)] * count.is_index
            if code.block:
                work(counter) if work else self._body()
            self.values.counters = outer
            code.jump(latch)
        if not latch.edges:
            code.emit(f"{latch.label} = OpLabel\nOpBranch {header.label}")
            header.edges.append(Edge(latch.label, registers, []))
            return counter
        code.enter(latch)
        if self.palette.chance(0.2):
            with self._inside(loop_merge=None, continue_target=None, may_return=False, **outside):
                self.statements()
        following = self.values.arithmetic.with_number("IAdd", counter, count.step)
        code.branch(test(following), header, merge) if tested_in == "latch" else code.jump(header)
        return following

    def _count(self, trips: int | None) -> Count:
        palette, type_ = self.palette, self.palette.choice(self.palette.integers)
        is_index = trips is not None or palette.chance(0.5)
        if trips is None:
            trips = palette.choice((0, 1, 1, 2, 2, 3, 4, 5, 9))
        if self.code.repeats * trips > MAX_REPEATS:
            trips = 1
        step = 1 if is_index else palette.choice((1, 1, -1, -1, 2, 3, -2))
        order = palette.choice("US") + ("LessThan" if step > 0 else "GreaterThan")
        test = "INotEqual" if palette.chance(0.2) else order
        if not is_index and palette.chance(0.4):
            start = self.values.pick(type_)
            limit = self.values.arithmetic.with_number("IAdd", start, trips * step)
        else:
            first = 0 if is_index else palette.choice((0, 1, -1, -3, 2 ** (type_.width - 1) - 2))
            start, limit = (self.module.number(type_, it) for it in (first, first + trips * step))
        return Count(start, limit, step, test, trips, is_index)

    def _body(self, leaves: bool = False) -> None:
        self.statements()
        if self.code.block and (leaves or self.palette.chance(0.1)):
            exits = self.place.far_exits()
            if exits and self.palette.chance(0.8):
                self.code.jump(self.palette.choice(exits))
            elif self.place.may_return and self.palette.chance(0.7):
                self.leave_function()

    def _fork(self, condition: Value, *targets: Target) -> None:
        self.code.branch(condition, *self.palette.sample(targets, 2))

    @contextmanager
    def _inside(self, **changes: object) -> Iterator[None]:
        outer = self.place
        self.place = replace(outer, depth=outer.depth + 1, **changes)
        yield
        self.place = outer
