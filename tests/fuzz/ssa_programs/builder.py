"""One function's instructions and blocks, and the values that are available in the current one."""

from __future__ import annotations

from dataclasses import dataclass, field

from .module import Module
from .palette import Palette
from .spirv_types import VOID, Type, Value, pointer


@dataclass
class Edge:
    source: str
    registers: list[Value]
    available: list[Value]


@dataclass(eq=False)
class Target:
    label: str
    edges: list[Edge] = field(default_factory=list)


class Builder:
    def __init__(self, module: Module, palette: Palette) -> None:
        self.module = module
        self.palette = palette
        self.variables = [f"{module.new_id()} = OpLabel"]
        self.lines: list[str] = []
        self.block: str | None = self.variables[0].split()[0]  # None after a block's end.
        self.available: list[Value] = []
        # Variables that exist only in SSA form: each join gives them phis.
        self.registers: list[Value] = []
        # How often the current block may run in one call, and the steps that a call may take.
        self.repeats = 1
        self.steps = 0

    def emit(self, *words: object) -> None:
        self.lines.append(" ".join(map(str, words)))
        self.steps += self.repeats

    def hidden(self, type_: Type, opcode: str, *operands: object, root: str = "") -> Value:
        """A value that nothing else will pick. A dot marks an opcode of GLSL.std.450."""
        value = Value(self.module.new_id(), type_, root)
        if opcode.startswith("."):
            opcode, operands = "ExtInst", ("%glsl", opcode[1:], *operands)
        self.emit(value, f"= Op{opcode}", self.module.type_id(type_), *operands)
        return value

    def make(self, type_: Type, opcode: str, *operands: object, root: str = "") -> Value:
        value = self.hidden(type_, opcode, *operands, root=root)
        if type_ != VOID and not type_.layout:
            self.available.append(value)
        return value

    def local(self, type_: Type, initializer: Value | None = None) -> Value:
        name, address = self.module.new_id(), pointer("Function", type_)
        declaration = f"OpVariable {self.module.type_id(address)} Function {initializer or ''}"
        self.variables.append(f"{name} = {declaration}")
        return Value(name, address, name)

    def target(self) -> Target:
        return Target(self.module.new_id())

    def end(self, *words: object, targets: tuple[Target, ...] = ()) -> None:
        self.emit(*words)
        for target in dict.fromkeys(targets):
            target.edges.append(Edge(self.block, self.registers[:], self.available[:]))
        self.block = None

    def jump(self, target: Target) -> None:
        if self.block:
            self.end("OpBranch", target.label, targets=(target,))

    def branch(self, condition: Value, *targets: Target) -> None:
        self.end("OpBranchConditional", condition, *(it.label for it in targets), targets=targets)

    def begin(self, target: Target) -> None:
        self.emit(target.label, "= OpLabel")
        self.block = target.label

    def enter(self, target: Target) -> None:
        """Once all edges to it are known."""
        self.begin(target)
        edges = self.palette.sample(target.edges, len(target.edges))
        if not edges:
            self.end("OpUnreachable")
            return
        common = set.intersection(*({value.id for value in edge.available} for edge in edges))
        self.available = [value for value in edges[0].available if value.id in common]
        self.registers = [
            self._join(inputs, edges) for inputs in zip(*(edge.registers for edge in edges))
        ]

    def _join(self, inputs: tuple[Value, ...], edges: list[Edge]) -> Value:
        if len({value.id for value in inputs}) == 1 and self.palette.chance(0.95):
            return inputs[0]
        operands = (f"{value} {edge.source}" for value, edge in zip(inputs, edges))
        return self.make(inputs[0].type, "Phi", *operands, root=inputs[0].root)
