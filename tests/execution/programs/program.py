"""A whole program: its declarations, its functions and main()."""

from __future__ import annotations

import random

from .glsl_types import (
    BOOL,
    INT,
    UINT,
    Array,
    Basic,
    Struct,
    Type,
    digest,
    parts,
    scalars,
)
from .limits import (
    CELLS,
    INVOCATIONS,
    LOCAL_SIZE,
    RESULTS,
)
from .state import Function, State, Variable
from .statements import Lines, Statements, indented, observe

PROLOGUE = f"""#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#define ALIASED spirv_decorate(20)
layout(local_size_x = {LOCAL_SIZE}) in;
layout(binding = 0) readonly buffer Inputs {{ uvec4 rows[{INVOCATIONS}]; }} inputs;
layout(binding = 1) buffer Results {{ uint rows[{INVOCATIONS}][{RESULTS}]; uint total; }} results;
ALIASED layout(binding = 2) buffer Flat {{ uint cells[{INVOCATIONS * CELLS}]; }} flat_view;
ALIASED layout(binding = 2) buffer Rows {{ uint rows[{INVOCATIONS}][{CELLS}]; }} row_view;
layout(push_constant) uniform Pushed {{ int a; uint b; }} pushed;
shared uint tile[{LOCAL_SIZE}][{CELLS}];
shared uint total, parity;
uint id, lane, noise, hash;"""

SETUP = f"""lane = gl_LocalInvocationIndex;
id = (gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x) * {LOCAL_SIZE}u + lane;
uvec4 row = inputs.rows[id];
noise = (id * 977u + row.x * 131u + row.y * 17u + pushed.b) * 0x85ebca6bu;
noise = (noise ^ noise >> 15) * 0xc2b2ae35u;
noise ^= noise >> 16;
hash = noise;
tile[lane] = uint[{CELLS}](row.w, noise, ~noise, id);
if (lane == 0u) {{ total = 0u; parity = 0u; }}
barrier();"""


class Program:
    def __init__(self, seed: int) -> None:
        generator = random.Random(seed)
        self.state = State(generator, subgroups=generator.random() < 0.3)
        self.statements = Statements(self.state)
        self.expressions = self.statements.expressions
        self.globals: list[Variable] = []

    def text(self) -> str:
        lines = [
            PROLOGUE,
            *self.type_declarations(),
            *self.spec_constants(),
            *self.private_globals(),
        ]
        for _ in range(self.state.between(2, 4)):
            lines += ["", *self.function()]
        return "\n".join([*lines, "", *self.main(), ""])

    def type_declarations(self) -> Lines:
        s = self.state
        lines: Lines = []

        def member() -> Type:
            small = [t for t in (s.any_type() for _ in range(4)) if len(scalars("", t)) <= 4]
            return small[0] if small else INT

        for _ in range(s.between(2, 4)):
            if s.chance(0.5):
                s.aggregates.append(Array(member(), s.between(2, 4)))
                continue
            struct = Struct(s.fresh("S"), tuple(member() for _ in range(s.between(1, 3))))
            s.aggregates.append(struct)
            members = " ".join(f"{kind} {name[1:]};" for name, kind in parts(struct))
            lines.append(f"struct {struct} {{ {members} }};")
        return lines

    def spec_constants(self) -> Lines:
        s, e = self.state, self.expressions
        for name, kind in (("pushed.a", INT), ("id", UINT), ("noise", UINT), ("int(noise)", INT)):
            s.variables.append(Variable(name, kind, writable=False))
        if s.chance(0.6):
            return []
        constants = (("spec_int", INT), ("spec_uint", UINT), ("spec_bool", BOOL))
        s.variables += [Variable(name, kind, writable=False) for name, kind in constants]
        return [
            f"layout(constant_id = {i}) const {kind} {name} = {e.constant(kind)};"
            for i, (name, kind) in enumerate(constants)
        ]

    def private_globals(self) -> Lines:
        s = self.state
        kinds = [INT, UINT, *(s.any_type() for _ in range(s.between(1, 3)))]
        self.globals = [Variable(s.fresh("g"), kind) for kind in kinds]
        s.variables += self.globals
        return [f"{v.type} {v.name} = {self.expressions.constant(v.type)};" for v in self.globals]

    def function(self) -> Lines:
        s = self.state
        result = s.weighted((2, None), (2, INT), (2, UINT), (1.5, BOOL), (2, s.any_type()))
        s.function = Function(s.fresh("f"), result)
        declarations: Lines = []
        prologue: Lines = []
        with s.scope():
            for _ in range(s.between(0, 4)):
                qualifier = s.pick(("in", "in", "const in", "out", "inout", "inout"))
                # A global of the same type means that there is always something to pass.
                kind = s.pick(self.globals).type if qualifier.endswith("out") else s.any_type()
                name = s.fresh("p")
                if qualifier == "out":
                    prologue.append(f"{name} = {self.expressions.value(kind, 1)};")
                s.variables.append(Variable(name, kind, writable=qualifier != "const in"))
                s.function.parameters.append((qualifier, kind))
                declarations.append(f"{qualifier} {kind} {name}")
            body = self.statements.block(s.between(2, 9))
            ending = self.statements.leave()
        s.functions.append(s.function)
        header = f"{result or 'void'} {s.function.name}({', '.join(declarations)}) {{"
        return [header, *indented(prologue), *body, *indented(ending), "}"]

    def exchange(self) -> Lines:
        """Reads what another invocation wrote, before and after that one changes it."""
        s = self.state
        cell = s.between(0, CELLS - 1)
        theirs = f"tile[(lane + {s.between(1, LOCAL_SIZE - 1)}u) % {LOCAL_SIZE}u][{cell}]"
        lines = ["barrier();", observe(f"{theirs} + total"), "barrier();"]
        lines += [f"tile[lane][{cell}] += hash;"]
        if s.chance(0.5):
            return lines + ["barrier();", observe(theirs), "barrier();"]
        return ["for (int pass = 0; pass < (pushed.a & 1) + 2; pass++) {", *indented(lines), "}"]

    def main(self) -> Lines:
        s = self.state
        s.function = Function("main", None)
        lines = SETUP.splitlines()
        outer = len(s.variables)
        lines += ["ivec4 wide = ivec4(noise * uvec4(3u, 0x1234567u, 0x9abcdefu, 77u));"]
        lines += ["ivec4 small = ivec4(row) - 1;"]
        s.variables += [Variable("small", Basic("int", 4)), Variable("wide", Basic("int", 4))]
        for kind in s.random.sample(s.aggregates, 2):
            lines += self.statements.declaration(kind)
        for callee in reversed(s.functions):  # So that no function is dead.
            lines += self.statements.sequence(s.between(3, 7))
            if callee in s.callable():
                name, call = s.fresh("v"), self.expressions.call(callee, 1)
                lines.append(f"{callee.result} {name} = {call};" if callee.result else f"{call};")
                s.variables += [Variable(name, callee.result)] if callee.result else []
            if s.chance(0.25):
                lines += self.exchange()
        digests = [digest(v.name, v.type) for v in self.globals + s.variables[outer:]]
        digests += ["hash", digest("tile[lane]", Array(UINT, CELLS)), "total + parity * 3u"]
        lines.append("barrier();")
        lines += [f"results.rows[id][{i % RESULTS}] += {d};" for i, d in enumerate(digests)]
        attribute = " [[maximally_reconverges]]" if s.subgroups else ""
        return [f"void main(){attribute} {{", *indented(lines), "}"]
