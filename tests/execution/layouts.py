#!/usr/bin/env python3
"""Runs the optimizer on seeded shaders that move nested values between all kinds of memory.

One struct lies in blocks of every layout, behind addresses, and in shared, private and local
variables. Floats are only moved, so every word must agree.

A few seeds crash lavapipe 26.2, which may load through a null address after a loop that no lane
entered. `spur check` tells those from a fault of the optimizer.
"""

from __future__ import annotations

import random
import sys
from dataclasses import dataclass, field

from compare import Shader, compare_all, option_parser, tools_and_seeds

SHADER = """\
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
{structs}
layout(set = 0, binding = 8, {uniform}) uniform Uniforms {{ Root uniforms; }};
layout(set = 0, binding = 1, {blocks[0]}) readonly buffer Source {{ Root source; }};
layout(set = 0, binding = 2, {blocks[1]}) buffer First {{ Root first; }};
layout(set = 0, binding = 3, {blocks[2]}) buffer Second {{ Root second[]; }};
layout(set = 0, binding = 4, std430) writeonly buffer Results {{ uint hash; Root results[2]; }};
layout(set = 0, binding = 5, std430) writeonly buffer More {{ Root more; }};
layout(buffer_reference, {blocks[3]}) buffer Far {{ Root roots[2]; }};
layout(push_constant) uniform Pushed {{ uvec4 pushed; Far address; }};
shared Root group;
Root global;
Far far;
uint h;
{functions}
void main() {{
  if (gl_WorkGroupID.x != 0) return;
  h = pushed.x;
  far = address;
  group = source;
  global = uniforms;
  Root local = {start};
  {body}
  hash = h;
  {ends}
}}
"""
# Each scalar: what makes the name of a vector of it, and its bits as a uint.
SCALARS = {
    "uint": ("uvec", "{}"),
    "int": ("ivec", "uint({})"),
    "float": ("vec", "floatBitsToUint({})"),
    "uint16_t": ("u16vec", "uint({})"),
    "uint64_t": ("u64vec", "uint({} >> 9)"),
}
# Larger roots take the driver long to compile.
MAX_VECTORS = 24
# Only some are kept, so that the stores to the other variables may be dead.
ENDS = ["results[0] = local;", "results[1] = global;", "more = group;"]
SEQUENCES = ["-O", "-Os", "--legalize-hlsl"]


@dataclass(frozen=True)
class Type:
    name: str
    parts: tuple[Type, ...] = ()
    kind: str = "scalar"

    def vectors(self) -> int:
        is_one = self.kind in ("scalar", "vector")
        return 1 if is_one else sum(part.vectors() for part in self.parts)

    def holds(self, other: Type) -> bool:
        return self == other or any(part.holds(other) for part in set(self.parts))


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    is_writable: bool = True


@dataclass
class Scope:
    places: list[Place]
    jumps: list[str]
    # Those that lie between 0 and 1, and so index anything.
    counters: list[str] = field(default_factory=list)

    def inner(self, *jumps: str) -> Scope:
        return Scope([*self.places], [*self.jumps, *jumps], [*self.counters])


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: list[tuple[str, Type]]


class Layouts:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.names = 0
        self.functions: list[Function] = []
        while True:
            self.structs: list[Type] = []
            self.root = self.struct("Root", 2)
            if self.root.vectors() <= MAX_VECTORS:
                break
        writable = ["first", "second[0]", "second[1]", "far.roots[0]", "address.roots[h & 1]"]
        self.globals = [Place(it, self.root) for it in (*writable, "group", "global")]
        self.globals += [Place(it, self.root, is_writable=False) for it in ("uniforms", "source")]

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def struct(self, name: str, depth: int) -> Type:
        parts = tuple(self.member(depth) for _ in range(self.pick([1, 2, 3, 4])))
        self.structs.append(Type(name, parts, "struct"))
        return self.structs[-1]

    def member(self, depth: int) -> Type:
        def vector(scalar: str) -> Type:
            size = self.pick([2, 3, 4])
            return Type(f"{SCALARS[scalar][0]}{size}", (Type(scalar),) * size, "vector")

        def matrix() -> Type:
            column, count = vector("float"), self.pick([2, 3, 4])
            return Type(f"mat{count}x{len(column.parts)}", (column,) * count, "matrix")

        def array() -> Type:
            element, count = self.member(depth - 1), self.pick([2, 3, 4])
            base, bracket, rest = element.name.partition("[")
            return Type(f"{base}[{count}]{bracket}{rest}", (element,) * count, "array")

        scalar = self.pick(["uint", "float", *SCALARS])
        leaves = [lambda: Type(scalar), lambda: vector(scalar), matrix]
        nests = [array, array, lambda: self.struct(self.fresh("S"), depth - 1)]
        return self.pick(leaves + nests * (depth > 0))()

    def index(self, count: int, scope: Scope) -> str:
        varying = [f"pushed.{self.pick('yzw')} % {count}", f"h % {count}"]
        return self.pick([str(self.pick(range(count)))] * 4 + varying + scope.counters * 3)

    def part(self, place: Place, number: int, scope: Scope) -> Place:
        whole = place.type
        step = (
            f".m{number}" if whole.kind == "struct" else f"[{self.index(len(whole.parts), scope)}]"
        )
        return Place(place.text + step, whole.parts[number], place.is_writable)

    def root_of(self, wanted: Type | None, scope: Scope, writes: bool) -> Place:
        """Favours the latest variables, so that what is stored is often read again."""
        found = [
            it
            for it in scope.places
            if (it.is_writable or not writes) and (wanted is None or it.type.holds(wanted))
        ]
        return self.pick(self.pick([found, found[-3:]]))

    def any_place(self, scope: Scope, writes: bool = False) -> Place:
        place = self.root_of(None, scope, writes)
        while place.type.parts and self.random.random() < 0.7:
            place = self.part(place, self.pick(range(len(place.type.parts))), scope)
        return place

    def place(self, wanted: Type, scope: Scope, writes: bool = False) -> str:
        place = self.root_of(wanted, scope, writes)
        while place.type != wanted:
            numbers = [i for i, part in enumerate(place.type.parts) if part.holds(wanted)]
            place = self.part(place, self.pick(numbers), scope)
        return place.text

    def condition(self, scope: Scope) -> str:
        counted = [f"{it} == {self.pick('01')}" for it in scope.counters]
        return self.pick([f"(h & {self.pick('1248')}) == 0", "(pushed.y & 1) == 0", *counted])

    def value(self, wanted: Type, scope: Scope, depth: int = 2) -> str:
        def of(other: Type) -> str:
            return self.value(other, scope, depth - 1)

        forms = [lambda: self.place(wanted, scope)] * 4
        if depth > 0:
            forms.append(lambda: f"({self.condition(scope)} ? {of(wanted)} : {of(wanted)})")
        if depth > 0 and wanted.parts:
            forms.append(lambda: f"{wanted.name}({', '.join(map(of, wanted.parts))})")
        if wanted.kind == "vector":
            letters = "xyzw"[: len(wanted.parts)]
            forms.append(lambda: f"{of(wanted)}.{''.join(self.pick(letters) for _ in letters)}")
        if wanted.kind == "matrix" and len(wanted.parts) == len(wanted.parts[0].parts):
            forms.append(lambda: f"transpose({of(wanted)})")
        if wanted.kind == "scalar":
            forms.append(lambda: f"{wanted.name}({self.pick(['h & 255', '0', '7'])})")
        return self.pick(forms)()

    def mix(self, scope: Scope) -> str:
        """Adds a scalar to the hash, directly or from a copy of what holds it."""
        whole = self.any_place(scope)
        scope.places.append(whole)  # So that its address is used again.
        place = self.pick([whole, Place("copy", whole.type)])
        while place.type.parts:
            place = self.part(place, self.pick(range(len(place.type.parts))), scope)
        bits = SCALARS[place.type.name][1].format(place.text)
        return f"{{ {whole.type.name} copy = {whole.text}; h = h * 33 + (h >> 7) + {bits}; }}"

    def assign(self, scope: Scope) -> str:
        target = self.any_place(scope, writes=True)
        value = self.value(target.type, scope)
        if target.type.kind == "vector" and self.pick([True, False]):
            letters = self.random.sample("xyzw"[: len(target.type.parts)], 2)
            return f"{target.text}.{''.join(letters)} = {value}.xy;"
        return f"{target.text} = {value};"

    def declare(self, scope: Scope) -> str:
        kind, name = self.any_place(scope).type, self.fresh("v")
        text = f"{kind.name} {name} = {self.value(kind, scope)};"
        scope.places.append(Place(name, kind, self.pick([True, False])))
        return text

    def call(self, scope: Scope) -> str:
        if not self.functions:
            return self.mix(scope)
        callee = self.pick(self.functions)
        arguments = (
            self.place(kind, scope, writes=True) if mode == "inout" else self.value(kind, scope)
            for mode, kind in callee.parameters
        )
        target = self.place(callee.result, scope, writes=True)
        return f"{target} = {callee.name}({', '.join(arguments)});"

    def loop(self, scope: Scope, depth: int) -> str:
        """The counter outlives the loop, which a break always leaves before it reaches 2."""
        i, inner = self.fresh("i"), scope.inner("break;")
        inner.jumps = [it for it in inner.jumps if it != "continue;"]
        inner.counters.append(i)
        scope.counters.append(i)
        hint = self.pick(["", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "])
        # As in a search, one place is read on each trip and again after the loop.
        found = self.mix(Scope(scope.places, [], [i] * 4))
        body = f"{found} {self.block(inner, depth)} if ({i} == 1 || (h & 6) == 0) break;"
        return f"int {i} = 0; {hint}for (;; ++{i}) {{ {body} }} {found}"

    def counted_loop(self, scope: Scope, depth: int) -> str:
        i, inner = self.fresh("i"), scope.inner("break;", "continue;")
        inner.counters.append(i)
        hint = self.pick(["", "[[unroll]] "])
        return f"{hint}for (int {i} = 0; {i} < 2; ++{i}) {{ {self.block(inner, depth)} }}"

    def statement(self, scope: Scope, depth: int) -> str:
        simple = [self.mix, self.mix, self.assign, self.assign, self.declare, self.call]
        if depth == 0 or self.random.random() < 0.6:
            return self.pick(simple)(scope)
        test = f"if ({self.condition(scope)})"

        def arm() -> str:
            return f"{{ {self.block(scope.inner(), depth - 1)} }}"

        forms = [
            lambda: f"{test} {arm()}",
            lambda: f"{test} {arm()} else {arm()}",
            lambda: f"{test} {{ {self.assign(scope)} {self.pick(scope.jumps or [''])} }}",
            lambda: self.loop(scope, depth - 1),
            lambda: self.counted_loop(scope, depth - 1),
        ]
        return self.pick(forms)()

    def block(self, scope: Scope, depth: int, length: int = 2) -> str:
        return "\n  ".join(self.statement(scope, depth) for _ in range(length))

    def function(self) -> str:
        outside = Scope(self.globals, [])
        modes = [self.pick(["in", "const in", "inout"]) for _ in range(2)]
        parameters = [(mode, self.any_place(outside).type) for mode in modes]
        made = Function(self.fresh("f"), self.any_place(outside).type, parameters)
        places = [Place(f"p{i}", it, mode != "const in") for i, (mode, it) in enumerate(parameters)]
        scope = Scope([*self.globals, *places], [])
        scope.jumps.append(f"return {self.value(made.result, scope)};")
        body = f"{self.block(scope, 2)}\n  return {self.value(made.result, scope)};"
        self.functions.append(made)
        head = ", ".join(f"{mode} {it.name} p{i}" for i, (mode, it) in enumerate(parameters))
        return f"{made.result.name} {made.name}({head}) {{\n  {body}\n}}"

    def layout(self, *packings: str) -> str:
        return f"{self.pick(packings)}, {self.pick(['row_major', 'column_major'])}"

    def shader(self) -> str:
        def declaration(struct: Type) -> str:
            members = " ".join(f"{it.name} m{i};" for i, it in enumerate(struct.parts))
            return f"struct {struct.name} {{ {members} }};"

        scope = Scope([*self.globals, Place("local", self.root)], [])
        return SHADER.format(
            structs="\n".join(map(declaration, self.structs)),
            uniform=self.layout("std140", "scalar"),
            blocks=[self.layout("std140", "std430", "scalar") for _ in range(4)],
            functions="\n".join(self.function() for _ in range(2)),
            start=self.pick(self.globals).text,
            body=self.block(scope, 2, length=6),
            ends=" ".join(self.random.sample(ENDS, self.pick([0, 1, 2, 3, 3]))),
        )


def main() -> int:
    parser = option_parser(__doc__, programs=6)
    parser.add_argument("--flags", action="append", help="a sequence to try instead of the recipes")
    options = parser.parse_args()
    tools, seeds = tools_and_seeds(options)
    sequences = [f"--scalar-block-layout {it}" for it in options.flags or SEQUENCES]
    # For Vulkan 1.1 glslang may select between arrays, which that version does not allow.
    shaders = (Shader(f"layouts-{it}", Layouts(it).shader(), "vulkan1.3") for it in seeds)
    return compare_all(shaders, sequences, tools)


if __name__ == "__main__":
    sys.exit(main())
