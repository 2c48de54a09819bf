"""Random expressions."""

from __future__ import annotations

from .glsl_types import (
    BOOL,
    FLOAT,
    INT,
    UINT,
    Basic,
    Matrix,
    Struct,
    Type,
    contains,
    integer_literal,
    is_vector_array,
    parts,
)
from .limits import (
    CELLS,
    EDGE_VALUES,
    INT_MAX,
    INT_MIN,
)
from .state import Function, State


class Expressions:
    """Each method returns the text of an expression, nested at most `depth` deep."""

    def __init__(self, state: State) -> None:
        self.state = state

    def value(self, wanted: Type, depth: int) -> str:
        s = self.state
        if depth > 0 and s.chance(0.15) and s.callable(wanted):
            return self.call(s.pick(s.callable(wanted)), depth - 1)
        if depth > 0 and s.chance(0.08) and not is_vector_array(wanted):
            first, second = (self.value(wanted, depth - 1) for _ in range(2))
            condition = self.condition(depth - 1)
            if "spec_" in condition and not isinstance(wanted, Basic):
                # Mesa crashes on a specialization-time selection between aggregates.
                condition = f"({condition} != (id == 0u))"
            return f"({condition} ? {first} : {second})"
        if depth <= 0 or s.chance(0.15 if isinstance(wanted, Basic) else 0.55):
            return self.leaf(wanted, depth)
        if not isinstance(wanted, Basic) or (wanted.size > 1 and s.chance(0.25)):
            return self.construct(wanted, depth - 1)
        if wanted == BOOL:
            return self.condition(depth)
        if wanted.base == "float":  # Brought back into -16..15, like every stored float.
            return f"{wanted}(({wanted.of('int')}({self.real(wanted, 2)}) & 31) - 16)"
        return self.integer(wanted, depth - 1)

    def leaf(self, wanted: Type, depth: int) -> str:
        found = self.place(wanted, depth) if self.state.chance(0.88) else None
        return found or self.constant(wanted)

    def constant(self, wanted: Type) -> str:
        s = self.state
        if parts(wanted):
            return f"{wanted}({', '.join(self.constant(part) for _, part in parts(wanted))})"
        if wanted == BOOL:
            return s.pick(("true", "false"))
        if wanted == FLOAT:
            return f"({s.pick((0, 1, -1, 2, s.between(-16, 15)))}.0)"
        value = s.pick(EDGE_VALUES) if s.chance(0.7) else s.between(INT_MIN, INT_MAX)
        return integer_literal(str(wanted), value)

    def construct(self, wanted: Type, depth: int) -> str:
        s = self.state
        if isinstance(wanted, Matrix) and s.chance(0.3):
            return f"transpose({self.leaf(wanted, depth)})"
        if isinstance(wanted, Basic) and s.chance(0.5):
            source = Basic(wanted.base, s.between(2, 4))
            selectors = s.random.choices("xyzw"[: source.size], k=wanted.size)
            return f"({self.value(source, depth)}).{''.join(selectors)}"
        return f"{wanted}({', '.join(self.value(p, min(depth, 1)) for _, p in parts(wanted))})"

    def place(self, wanted: Type, depth: int, writable: bool = False) -> str | None:
        """A variable, or a part of one. Recent variables are the likeliest."""
        s = self.state
        found = [v for v in s.variables if contains(v.type, wanted) and v.writable >= writable]
        if not found:
            return None
        variable = s.pick(found[-4:] if s.chance(0.5) else found)
        text, whole = variable.name, variable.type
        while whole != wanted:
            if isinstance(whole, Basic) and isinstance(wanted, Basic) and wanted.size > 1:
                return f"{text}.{''.join(s.random.sample('xyzw'[: whole.size], wanted.size))}"
            selector, part = s.pick([p for p in parts(whole) if contains(p[1], wanted)])
            if not isinstance(whole, Struct) and depth >= 0 and s.chance(0.25):
                selector = f"[{self.index(whole.size, depth - 1)}]"
            text, whole = text + selector, part
        return text

    def index(self, size: int, depth: int) -> str:
        return f"uint({self.value(self.state.pick((INT, UINT)), min(depth, 1))}) % {size}u"

    def cell(self, depth: int) -> str:
        """A uint that this invocation owns, in shared memory or in either view of the buffer."""
        s = self.state
        at = f"{s.between(0, CELLS - 1)}u" if s.chance(0.6) else self.index(CELLS, depth - 1)
        views = (f"flat_view.cells[id * {CELLS}u + {at}]", f"row_view.rows[id][{at}]")
        return s.pick((*views, f"tile[lane][{at}]"))

    def call(self, callee: Function, depth: int) -> str:
        s = self.state
        s.function.statements += callee.statements
        s.function.iterations += s.repetitions() * callee.iterations
        s.function.uses_subgroups |= callee.uses_subgroups
        arguments: list[str] = []
        written: dict[Type, str] = {}
        for qualifier, wanted in callee.parameters:
            if wanted in written and s.chance(0.5):
                arguments.append(written[wanted])  # The same variable twice.
            elif qualifier.endswith("out"):
                written[wanted] = self.place(wanted, -1, writable=True) or ""
                arguments.append(written[wanted])
            else:
                arguments.append(self.value(wanted, min(depth, 1)))
        return f"{callee.name}({', '.join(arguments)})"

    def condition(self, depth: int) -> str:
        s = self.state
        kind, vector = s.pick((INT, UINT)), Basic(s.pick(("int", "uint")), s.between(2, 4))
        order, equality = s.pick(("<", "<=", ">", ">=")), s.pick(("==", "!="))
        deep = depth > 0

        def number(wanted: Type = kind) -> str:
            return self.value(wanted, depth - 1)

        def few() -> str:
            return f"({number()} & {kind}(3))"

        def inner() -> str:
            return self.condition(depth - 1)

        def aggregates() -> str:
            wanted = s.pick(s.aggregates)
            return f"({self.leaf(wanted, 0)} {equality} {self.leaf(wanted, 0)})"

        def vectors() -> str:
            test = s.pick(("lessThan", "greaterThanEqual", "notEqual"))
            return f"{s.pick(('any', 'all'))}({test}({number(vector)}, {number(vector)}))"

        return s.one_of(
            (3, lambda: f"({number()} {order} {number()})"),
            (2, lambda: f"({few()} {s.pick((order, equality))} {few()})"),
            (
                4,
                lambda: (
                    f"(({number(UINT)} + noise >> {s.between(0, 20)} & 3u) {order} 1u + (id & 1u))"
                ),
            ),
            (0.5, lambda: f"({number()} {s.pick((order, equality))} {self.constant(kind)})"),
            (1.5, lambda: self.leaf(BOOL, depth - 1)),
            (0.7, lambda: f"({self.real(FLOAT, 1)} {order} {self.real(FLOAT, 1)})"),
            (0.2, aggregates),
            (0.7, vectors),
            (4 * deep, lambda: f"({inner()} {s.pick(('&&', '&&', '||', '||', '^^'))} {inner()})"),
            (1 * deep, lambda: f"(!{inner()})"),
            (1.5 * deep, lambda: self.value(BOOL, depth - 1)),
        )

    def real(self, wanted: Basic, depth: int) -> str:
        """Exact up to a depth of two, where no value exceeds 3 * (3 * 16 * 16) ** 2 < 2 ** 24."""
        s = self.state
        if depth <= 0:
            converted = f"{wanted}({self.leaf(wanted.of('int'), -1)} & 15)"
            return self.leaf(wanted, 0) if s.chance(0.65) else converted
        vector = Basic("float", s.between(2, 3))
        square = wanted.size in (2, 3)

        def x(kind: Basic = wanted) -> str:
            return self.real(kind, depth - 1)

        def k() -> str:
            return self.constant(s.pick((wanted, FLOAT)))

        def m() -> str:
            matrix = self.leaf(Matrix(wanted.size), 0)
            product = f"({matrix} {s.pick('*+-')} {self.leaf(Matrix(wanted.size), 0)})"
            return s.pick((matrix, f"transpose({matrix})", product if depth == 2 else matrix))

        def sign() -> str:
            return s.pick("+-*")

        return s.one_of(
            (4, lambda: f"({x()} {sign()} {x()})"),
            (2, lambda: f"(({x()} {sign()} {k()}) {s.pick('+-')} {k()})"),
            (2, lambda: f"({k()} {sign()} {x()})"),
            (1, lambda: f"{s.pick(('-', 'abs', 'sign'))}({x()})"),
            (1, lambda: f"{s.pick(('floor', 'ceil', 'trunc'))}({x()} * 0.25)"),
            (1, lambda: f"{s.pick(('min', 'max', 'step'))}({x()}, {x()})"),
            (0.5, lambda: f"fma({x()}, {x()}, {x()})"),
            (2 * (wanted == FLOAT), lambda: f"dot({x(vector)}, {x(vector)})"),
            (4 * square, lambda: f"({m()} * {x()})" if s.chance(0.5) else f"({x()} * {m()})"),
        )

    def integer(self, wanted: Basic, depth: int) -> str:
        s = self.state
        other = wanted.of("uint" if wanted.base == "int" else "int")
        scalar = wanted.size == 1

        def x(kind: Type = wanted) -> str:
            return self.value(kind, depth)

        def k() -> str:
            return self.constant(s.pick((wanted, Basic(wanted.base))))

        def op() -> str:
            return s.pick("+++---**&|^^")

        def chain() -> str:  # Two constants for the optimizer to merge.
            first, second = s.pick(("++", "+-", "-+", "--", "**", "*+", "&&", "||", "^^", "&|"))
            inner = f"({x()} {first} {k()})" if s.chance(0.5) else f"({k()} {first} {x()})"
            return f"({inner} {second} {k()})" if s.chance(0.5) else f"({k()} {second} {inner})"

        def repeated() -> str:  # One operand twice, for identities and value numbering.
            a = self.leaf(wanted, -1)
            return s.pick((f"({a} {op()} {a})", f"(({a} {op()} {x()}) {op()} {a})"))

        def select() -> str:
            mask = self.condition(depth) if scalar else f"lessThan({x(other)}, {x(other)})"
            return f"mix({x()}, {x()}, {mask})"

        def atomic() -> str:
            name = s.pick(("Add", "And", "Or", "Xor", "Min", "Max", "Exchange", "CompSwap"))
            operands = [x(UINT) for _ in range(2 if name == "CompSwap" else 1)]
            return f"{wanted}(atomic{name}({self.cell(depth)}, {', '.join(operands)}))"

        def side_effect() -> str:
            target = self.place(wanted, -1, writable=True)
            return (
                s.pick((f"({target}++)", f"(--{target})", f"({target} += {x()})"))
                if target
                else x()
            )

        return s.one_of(
            (9, lambda: f"({x()} {op()} {x()})"),
            (3, lambda: f"({x()} {op()} {k()})"),
            (3, chain),
            (1.5, repeated),
            (1.5, lambda: f"({s.pick('-~')}{x()})"),
            (3, lambda: self.shift(wanted, depth)),
            (3, lambda: self.division(wanted, depth)),
            (4, lambda: self.built_in(wanted, depth)),
            (1, select),
            (2, lambda: f"{wanted}({x(other)})"),
            (1.5, lambda: f"{wanted}({wanted.of('int')}({self.real(wanted.of('float'), 2)}))"),
            (0.7 * scalar, lambda: f"{wanted}({self.condition(depth)})"),
            (2 * scalar, lambda: f"{wanted}({self.cell(depth)})"),
            (0.5 * scalar, atomic),
            (0.7, side_effect),
            (3 * s.subgroups_allowed(), lambda: self.subgroup(wanted, depth)),
        )

    def shift(self, wanted: Basic, depth: int) -> str:
        s = self.state
        text = self.value(wanted, depth)
        for _ in range(s.pick((1, 1, 2))):
            count = str(s.pick((0, 1, 2, 4, 8, 16, 24, 31, s.between(0, 31))))
            if s.chance(0.3):
                count = f"({self.value(wanted.of('int'), depth - 1)} & 31)"
            text = f"({text} {s.pick(('<<', '>>'))} {count})"
        return text

    def division(self, wanted: Basic, depth: int) -> str:
        """Never by zero, never INT_MIN / -1, and no signed remainder of a negative number."""
        s = self.state
        text = self.value(wanted, depth)
        for _ in range(s.pick((1, 1, 2))):
            operator = s.pick("/%")
            value = s.pick([v for v in EDGE_VALUES if v != 0])
            if wanted.base == "int" and operator == "%":
                text, value = f"({text} & 0x7fffffff)", min(abs(value), INT_MAX)
            elif wanted.base == "int" and value == -1:
                text = f"({text} | 1)"
            divisor = integer_literal(wanted.base, value)
            if s.chance(0.25):
                divisor = f"(({self.value(wanted, depth - 1)} & {wanted}(15)) + {wanted}(2))"
                if wanted.base == "int" and operator == "/" and s.chance(0.5):
                    divisor = f"(-{divisor})"
            text = f"({text} {operator} {divisor})"
        return text

    def built_in(self, wanted: Basic, depth: int) -> str:
        s = self.state

        def x(kind: Basic = wanted) -> str:
            return self.value(kind, depth)

        def bits() -> str:
            if s.chance(0.3):
                return f"{self.value(INT, 0)} & 15, {self.value(INT, 0)} & 15"
            offset = s.pick((0, 0, 1, 8, 16, 31))
            return f"{offset}, {s.pick((0, 1, 32 - offset, s.between(1, 32 - offset)))}"

        def clamp() -> str:
            bounds = s.random.sample(EDGE_VALUES, 2)
            bounds.sort(key=lambda v: v if wanted.base == "int" else v & 0xFFFFFFFF)
            return f"clamp({x()}, {', '.join(integer_literal(wanted.base, v) for v in bounds)})"

        def with_carry() -> str:
            unsigned = wanted.of("uint")
            carry = self.place(unsigned, -1, writable=True)
            name = s.pick(("uaddCarry", "usubBorrow"))
            return f"{wanted}({name}({x(unsigned)}, {x(unsigned)}, {carry}))" if carry else x()

        return s.one_of(
            (3, lambda: f"{s.pick(('min', 'max'))}({x()}, {x()})"),
            (1, clamp),
            (1.5, lambda: f"{wanted}({s.pick(('abs', 'abs', 'sign'))}({x(wanted.of('int'))}))"),
            (2, lambda: f"{wanted}({s.pick(('findLSB', 'findMSB', 'bitCount'))}({x()}))"),
            (1, lambda: f"bitfieldReverse({x()})"),
            (2, lambda: f"bitfieldExtract({x()}, {bits()})"),
            (2, lambda: f"bitfieldInsert({x()}, {x()}, {bits()})"),
            (1, with_carry),
        )

    def subgroup(self, wanted: Basic, depth: int) -> str:
        s = self.state
        s.function.uses_subgroups = True
        name = s.pick(
            ("Add", "Xor", "Min", "Max", "InclusiveAdd", "ExclusiveAdd", "BroadcastFirst")
        )
        vote = s.pick(("Any", "All", "AllEqual"))
        return s.one_of(
            (4, lambda: f"subgroup{name}({self.value(wanted, depth)})"),
            (2, lambda: f"{wanted}(subgroupBallot(true).x)"),
            (1, lambda: f"{wanted}(subgroupBallot({self.condition(depth)}).x)"),
            (1, lambda: f"{wanted}(subgroup{vote}({self.condition(depth)}))"),
            (1, lambda: f"{wanted}(subgroupElect())"),
        )
