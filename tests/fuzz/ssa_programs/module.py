"""What stands outside the functions."""

from __future__ import annotations

from .spirv_types import BOOL, UINT, Type, Value, pointer


class Module:
    def __init__(self) -> None:
        self.decorations: list[str] = []
        self.globals: list[str] = []
        self.variables: list[Value] = []
        self.code: list[str] = []
        self._last_id = 0
        self._types: dict[Type, str] = {}
        self._constants: dict[tuple[Type, str, str], Value] = {}

    def new_id(self) -> str:
        self._last_id += 1
        return f"%{self._last_id}"

    def decorate(self, target: Value | str, decoration: str) -> None:
        self.decorations.append(f"OpDecorate {target} {decoration}")

    def type_id(self, type_: Type) -> str:
        if type_ not in self._types:
            self._types[type_] = self._declare(f"OpType{type_.kind} {self._operands_of(type_)}")
            if type_.layout:
                self._lay_out(type_)
        return self._types[type_]

    def constant(self, type_: Type, opcode: str, *operands: object) -> Value:
        key = (type_, opcode, " ".join(map(str, operands)))
        if key not in self._constants:
            declared = self._declare(f"Op{opcode} {self.type_id(type_)} {key[2]}")
            self._constants[key] = Value(declared, type_)
        return self._constants[key]

    def number(self, type_: Type, number: float) -> Value:
        """In every part of a composite."""
        if type_.parts:
            parts = (self.number(part, number) for part in type_.parts)
            return self.constant(type_, "ConstantComposite", *parts)
        if type_ == BOOL:
            return self.constant(type_, f"Constant{number % 2 == 1}")
        if type_.kind == "Int":
            bias = 2 ** (type_.width - 1) if type_.is_signed else 0
            number = (number + bias) % 2**type_.width - bias
        return self.constant(type_, "Constant", number)

    def uint(self, number: int) -> Value:
        return self.number(UINT, number)

    def variable(self, storage: str, type_: Type, initializer: Value | None = None) -> Value:
        address = pointer(storage, type_)
        name = self._declare(f"OpVariable {self.type_id(address)} {storage} {initializer or ''}")
        self.variables.append(Value(name, address, name))
        return self.variables[-1]

    def buffer(self, storage: str, members: list[Type]) -> Value:
        variable = self.variable(storage, Type("Struct", tuple(members)).with_layout("block"))
        self.decorate(variable, "DescriptorSet 0")
        self.decorate(variable, f"Binding {len(self.variables)}")
        return variable

    def _declare(self, instruction: str) -> str:
        name = self.new_id()
        self.globals.append(f"{name} = {instruction}")
        return name

    def _operands_of(self, type_: Type) -> str:
        if type_.kind == "Int":
            return f"{type_.width} {type_.is_signed:d}"
        if type_.kind == "Float":
            return str(type_.width)
        if type_.kind in ("Vector", "Matrix"):
            return f"{self.type_id(type_.parts[0])} {len(type_.parts)}"
        if type_.kind == "Array":
            return f"{self.type_id(type_.parts[0])} {self.uint(len(type_.parts))}"
        return " ".join([type_.storage, *map(self.type_id, type_.parts)])

    def _lay_out(self, type_: Type) -> None:
        name = self._types[type_]
        if type_.kind == "Array":
            self.decorate(name, f"ArrayStride {type_.parts[0].byte_size()}")
            return
        if type_.layout == "block":
            self.decorate(name, "Block")
        offset = 0
        for index, member in enumerate(type_.parts):
            decorations = [f"Offset {offset}"]
            offset += member.byte_size()
            while member.kind == "Array":
                member = member.parts[0]
            if member.kind == "Matrix":
                decorations += ["RowMajor" if index % 2 else "ColMajor", "MatrixStride 32"]
            self.decorations += [f"OpMemberDecorate {name} {index} {it}" for it in decorations]
