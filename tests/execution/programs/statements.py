"""Random statements."""

from __future__ import annotations

from .expressions import Expressions
from .glsl_types import (
    BOOL,
    INT,
    UINT,
    Basic,
    Type,
    digest,
    integer_literal,
)
from .limits import (
    INT_MAX,
    MAX_ITERATIONS,
    MAX_TRIPS,
)
from .state import State, Variable

Lines = list[str]


def indented(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


def observe(text: str) -> str:
    return f"hash = (hash >> 13 ^ hash) * 0x9e3779b1u + ({text});"


class Statements:
    """Each method returns lines of code that hold about `size` statements."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.expressions = Expressions(state)

    def sequence(self, size: int) -> Lines:
        lines: Lines = []
        while size > 0:
            share = self.state.between(1, size)
            compound = share > 1 and len(self.state.enclosing) < 4 and self.state.chance(0.55)
            self.state.function.statements += 1
            lines += self.compound(share - 1) if compound else self.simple()
            size -= share if compound else 1
        return lines

    def block(self, size: int, construct: str | None = None, jump: float = 0) -> Lines:
        """A scope that ends by observing most of its variables, and perhaps by leaving."""
        s = self.state
        with s.scope(construct):
            outer = len(s.variables)
            lines = self.sequence(size)
            lines += [
                observe(digest(v.name, v.type)) for v in s.variables[outer:] if s.chance(0.93)
            ]
            return indented(lines + (self.jump() if s.chance(jump) else []))

    def jump(self) -> Lines:
        s = self.state
        can_continue = "loop" in s.enclosing
        can_break = can_continue or "switch" in s.enclosing
        can_return = s.function.name != "main"  # Every invocation must reach the barriers.
        return s.one_of(
            (3 * can_break, lambda: ["break;"]),
            (3 * can_continue, lambda: ["continue;"]),
            (2 * can_return, self.leave),
            (0.01, list),
        )

    def leave(self) -> Lines:
        result = self.state.function.result
        return [f"return {self.expressions.value(result, 2)};" if result else "return;"]

    def declaration(self, kind: Type) -> Lines:
        s, e = self.state, self.expressions
        constant = s.chance(0.2)  # Hidden from the front end, for the optimizer to fold.
        initial = e.constant(kind) if constant else e.value(kind, s.between(1, 3))
        s.variables.append(Variable(s.fresh("v"), kind, not constant or s.chance(0.5)))
        return [f"{kind} {s.variables[-1].name} = {initial};"]

    def assignment(self, kind: Type) -> Lines:
        s, e = self.state, self.expressions
        target = e.place(kind, 1, writable=True)
        if not target:
            return self.declaration(kind)
        is_integer = isinstance(kind, Basic) and kind.base in ("int", "uint")
        operator = s.pick(("=", "=", "+=", "+=", "-=", "^=")) if is_integer else "="
        lines = [f"{target} {operator} {e.value(kind, s.between(1, 3))};"]
        root = next(v for v in s.variables if v.name == target.replace("[", ".").split(".")[0])
        return lines + ([observe(digest(root.name, root.type))] if s.chance(0.25) else [])

    def simple(self) -> Lines:
        s, e = self.state, self.expressions

        def call() -> Lines:
            callee = s.pick(s.callable())
            if callee.result is None:
                return [f"{e.call(callee, 1)};"]
            text, name = e.call(callee, 1), s.fresh("v")
            s.variables.append(Variable(name, callee.result))
            return [f"{callee.result} {name} = {text};"]

        def store_and_load() -> Lines:
            first, second = e.cell(-1), e.cell(0)
            stores = [f"{first} = {e.value(UINT, 1)};", f"{second} += {e.value(UINT, 1)};"]
            return [observe(first), *stores, observe(first)]

        def shared_atomic() -> Lines:
            target = s.pick(("atomicAdd(total", "atomicXor(parity", "atomicAdd(results.total"))
            return [f"{target}, {e.value(UINT, 1)});"]

        def wide_product() -> Lines:
            high, low = (e.place(UINT, -1, writable=True) for _ in range(2))
            return [f"umulExtended({e.value(UINT, 1)}, {e.value(UINT, 1)}, {high}, {low});"]

        def early_exit() -> Lines:
            return [f"if ({e.condition(1)}) {{", *indented(self.jump()), "}"]

        def sunk_subgroup_operation() -> Lines:  # Its only use is under a divergent condition.
            name = s.fresh("v")
            line = f"uint {name} = {e.subgroup(UINT, 0)};"
            return [line, f"if ({e.condition(0)}) {observe(name)}"]

        return s.one_of(
            (6, lambda: self.declaration(s.any_type())),
            (9, lambda: self.assignment(s.any_type())),
            (2, lambda: [observe(f"uint({e.value(s.pick((INT, UINT)), 3)})")]),
            (1.5, lambda: [f"{e.cell(1)} {s.pick(('=', '+='))} {e.value(UINT, 2)};"]),
            (1, store_and_load),
            (0.5, shared_atomic),
            (0.2, wide_product),
            (3 * bool(s.callable()), call),
            (3 * bool(s.enclosing), early_exit),
            (2 * s.subgroups_allowed(), sunk_subgroup_operation),
            (2 * s.subgroups_allowed(), lambda: [observe(e.subgroup(UINT, 0))]),
        )

    def compound(self, size: int) -> Lines:
        s = self.state
        can_loop = s.enclosing.count("loop") < 3 and s.function.iterations < MAX_ITERATIONS
        return s.weighted((3, self.branch), (1.5, self.switch), (4 * can_loop, self.loop))(size)

    def branch(self, size: int) -> Lines:
        s = self.state
        first = s.between(1, size)
        lines = [f"if ({self.expressions.condition(2)}) {{", *self.block(first, "if", 0.25)]
        if first < size:
            lines += ["} else {", *self.block(size - first, "if", 0.15)]
        return lines + ["}"]

    def switch(self, size: int) -> Lines:
        s = self.state
        low = s.pick((0, 0, -2))
        noise = "" if s.chance(0.25) else f" + int(noise >> {s.between(0, 20)})"
        lines = [f"switch (({self.expressions.value(INT, 1)}{noise} & 3) + ({low})) {{"]
        labels = [f"case {low + i}:" for i in range(4)] + ["default:"]
        labels = s.random.sample(labels, s.between(1, 4))
        for label in labels:
            if label != labels[-1] and s.chance(0.15):
                lines.append(label)
                continue
            body = self.block(max(1, size // len(labels)), "switch", 0.15)
            lines += [f"{label} {{", *body, "} break;" if s.chance(0.6) else "}"]
        return lines + ["}"]

    def loop(self, size: int) -> Lines:
        s, e = self.state, self.expressions
        kind, i = s.pick((INT, INT, UINT)), s.fresh("i")
        bound = f"{kind}({s.weighted((1, 0), (2, 1), (12, s.between(2, MAX_TRIPS - 1)))})"
        with s.scope("loop"):  # The header, too, runs once in each iteration.
            s.function.iterations += s.repetitions()
            s.variables.append(Variable(i, kind, writable=False))
            if s.chance(0.4):
                bound = f"({e.value(kind, 1)} & {kind}(3)) + {kind}(1)"
            also = f" && ({e.condition(1)} || {self.test_with_call()})" if s.chance(0.3) else ""
            step = f", {e.call(s.pick(s.callable()), 0)}" if s.callable() and s.chance(0.4) else ""
            body = self.block(size, jump=0.04)
        start = f"{kind} {i} = {kind}(0);"
        opening, closing = s.weighted(
            (4, ([f"{self.hint()}for ({self.counting(kind, i)}) {{"], "}")),
            (4, ([start, f"for (; {i} < {bound}{also}; {i}++{step}) {{"], "}")),
            (1.5, ([start, f"while ({i}++ < {bound}{also}) {{"], "}")),
            (2, ([start, "do {"], f"}} while (++{i} < {bound}{also});")),
            (1, ([start, "while (true) {", f"  if (++{i} > {bound}) break;"], "}")),
            (0.7, ([start, "do {"], "} while (false);")),
        )
        if start in opening:
            s.variables.append(Variable(i, kind, writable=False))
        return [*opening, *body, closing]

    def test_with_call(self) -> str:
        s, e = self.state, self.expressions
        callees = s.callable(INT) + s.callable(UINT) + s.callable(BOOL)
        return f"(uint({e.call(s.pick(callees), 0)}) & 3u) != 0u" if callees else e.condition(0)

    def hint(self) -> str:
        return self.state.weighted((6, "[[unroll]] "), (1, "[[dont_unroll]] "), (2, ""))

    def counting(self, kind: Basic, i: str) -> str:
        """The header of a loop with a constant trip count, which may count in either direction."""
        s = self.state
        trips = s.weighted((1, 0), (2, 1), (12, s.between(2, MAX_TRIPS - 1)))
        stride, direction = s.pick((1, 1, 1, 2, 3)), s.pick((1, 1, -1))
        low = s.pick((0, 0, 1, 5, -3 if kind == INT else INT_MAX - 1))
        start = low if direction > 0 else low + (trips + 1) * stride
        stop = start + direction * trips * stride
        test = s.pick(("<", "<", "<=", "!=") if direction > 0 else (">", ">=", "!="))
        if test != "!=":  # Any limit between the last value and the next one gives the same count.
            stop -= direction * (s.between(0, stride - 1) + ("=" in test))
        if kind == UINT and stop < 0:
            test, stop = "<", 0
        first, limit, by = (integer_literal(kind.base, v) for v in (start, stop, stride))
        mirrored = test.translate(str.maketrans("<>", "><"))
        condition = f"{i} {test} {limit}" if s.chance(0.8) else f"{limit} {mirrored} {i}"
        return f"{kind} {i} = {first}; {condition}; {i} {'+' if direction > 0 else '-'}= {by}"
