"""A function of random statements."""

from __future__ import annotations

from dataclasses import dataclass, field

from .builder import Builder
from .control import Control
from .module import Module
from .palette import Palette
from .spirv_types import BOOL, FLOAT, UINT, VOID, Type, Value, pointer
from .values import Values

SIMPLE = {"compute": 3, "assign": 4, "store": 3, "report": 2, "copy": 1, "call": 1, "narrow": 1}
COMPOUND = {"selection": 1, "conditional_exit": 0.7, "loop": 0.7, "switch": 0.3, "copy_loop": 0.3}
MAX_DEPTH = 4
MAX_STEPS_OF_CALL = 5000
OUTPUT_LENGTH = 64


@dataclass
class Surroundings:
    output: Value  # An array of integers and one of floats.
    narrow: Value | None  # Eight numbers that may only be loaded, stored and converted.
    memory: list[Value]
    read_only: set[str]
    callees: list[Function] = field(default_factory=list)


class Function:
    def __init__(self, module: Module, palette: Palette, around: Surroundings, is_main: bool):
        self.module, self.palette, self.around = module, palette, around
        self.id = module.new_id()
        self.returns = VOID if is_main or palette.chance(0.3) else palette.any_type()
        self.parameters = (
            [] if is_main else [self._parameter() for _ in range(palette.randrange(4))]
        )
        self.code = Builder(module, palette)
        self.code.available = [*self.parameters, *around.memory]
        self.values = Values(self.code, around.read_only)
        self.control = Control(self.values, self.returns, self._statements)
        self.statements_left = palette.choice((6, 12, 25, 50) if is_main else (2, 5, 10, 20))
        self._write_body()

        signature = Type("Function", (self.returns, *(it.type for it in self.parameters)))
        hint = "DontInline" if not is_main and palette.chance(0.15) else "None"
        types = module.type_id(self.returns), module.type_id(signature)
        module.code += [
            f"{self.id} = OpFunction {types[0]} {hint} {types[1]}",
            *(f"{it} = OpFunctionParameter {module.type_id(it.type)}" for it in self.parameters),
            *self.code.variables,
            *self.code.lines,
            "OpFunctionEnd",
        ]

    def _parameter(self) -> Value:
        name, type_ = self.module.new_id(), self.palette.any_type()
        if self.palette.chance(0.5):
            return Value(name, pointer("Function", type_), name)
        return Value(name, type_)

    def _write_body(self) -> None:
        code, palette = self.code, self.palette
        variables = [self._local(palette.any_type()) for _ in range(palette.randrange(5))]
        code.registers = [
            self.values.pick(palette.any_type()) for _ in range(palette.randint(1, 5))
        ]
        place = self.values.pointer_to(palette.any_type(), writes=True)
        if place and self.values.may_vary(place):
            code.registers.append(place)
        while self.statements_left > 0 and code.block:
            self._statements()
        if code.block:
            for value in code.registers + variables:
                if palette.chance(0.6):
                    self._observe(self.values.load(value) if value.root else value)
            self.control.leave_function()

    def _local(self, type_: Type) -> Value:
        initializer = self.values.fresh(type_, "constant") if self.palette.chance(0.3) else None
        variable = self.code.local(type_, initializer)
        if not initializer and not (self.palette.uses_undefined and self.palette.chance(0.5)):
            self.values.store(variable, self.values.pick(type_))
        self.code.available.append(variable)
        return variable

    def _statements(self) -> None:
        for _ in range(self.palette.randint(1, 3)):
            if not self.code.block:
                return
            self.statements_left -= 1
            may_nest = self.statements_left > 0 and self.control.place.depth < MAX_DEPTH
            kind = self.palette.favoured(SIMPLE | COMPOUND if may_nest else SIMPLE)
            (getattr(self.control, kind, None) or getattr(self, "_" + kind))()

    def _compute(self) -> None:
        self.values.fresh(self.palette.any_type())

    def _assign(self) -> None:
        registers = self.code.registers
        index = self.palette.randrange(len(registers))
        old = registers[index]
        if not old.root:
            registers[index] = self.values.fresh(old.type)
            return
        new = self.values.pointer_to(old.type.pointee.with_layout(""), writes=True)
        if self.values.joins(old, new):
            registers[index] = new

    def _store(self) -> None:
        type_ = self.palette.any_type()
        if place := self.values.pointer_to(type_, writes=True):
            self.values.store(place, self.values.pick(type_))

    def _copy(self) -> None:
        type_ = self.palette.any_type()
        if not (target := self.values.pointer_to(type_, writes=True)):
            return
        source = self.values.pointer_to(type_)
        if target.type.pointee == source.type.pointee and self.palette.chance(0.5):
            self.code.emit("OpCopyMemory", target, source)
        else:
            self.values.store(target, self.values.load(source))

    def _copy_loop(self) -> None:
        type_ = self.palette.any_type()
        if type_.kind not in ("Array", "Vector") or not (source := self.values.pointer_to(type_)):
            return
        target = self.values.pointer_to(type_, writes=True) or self._local(type_)

        def copy_element(index: Value) -> None:
            element = self.values.load(self.values.part_pointer(source, [index], (0,)))
            self.values.store(self.values.part_pointer(target, [index], (0,)), element)

        self.control.loop(len(type_.parts), copy_element)

    def _call(self) -> None:
        repeats = self.code.repeats
        callees = [it for it in self.around.callees if it.code.steps * repeats < MAX_STEPS_OF_CALL]
        if not callees:
            return
        callee, arguments = self.palette.choice(callees), []
        for parameter in callee.parameters:
            arguments.append(self._argument(parameter, arguments))
        self.code.make(callee.returns, "FunctionCall", callee.id, *arguments)
        self.code.steps += callee.code.steps * repeats

    def _argument(self, parameter: Value, others: list[Value]) -> Value:
        if not parameter.root:
            return self.values.pick(parameter.type)
        # Parameters are taken not to alias.
        free = [it for it in self.code.available if it.root == it.id and it not in others]
        fitting = [it for it in free if it.type == parameter.type]
        return self.palette.choice(fitting) if fitting else self._local(parameter.type.pointee)

    def _narrow(self) -> None:
        if not (buffer := self.around.narrow):
            return
        type_ = buffer.type.pointee.parts[0].parts[0]
        place = self._element(buffer, 0, self.values.index(8))
        loaded = [it for it in self.code.available if it.type == type_]
        if not loaded or self.palette.chance(0.4):
            self.code.make(type_, "Load", place)
        elif self.palette.chance(0.4):
            self.code.emit("OpStore", place, self.palette.choice(loaded))
        else:
            self._observe(self.palette.choice(loaded))

    def _report(self) -> None:
        self._observe(self.values.pick(self.palette.any_type()))

    def _element(self, buffer: Value, member: int, index: Value) -> Value:
        address = pointer("StorageBuffer", buffer.type.pointee.parts[member].parts[0])
        return self.code.hidden(address, "AccessChain", buffer, self.module.uint(member), index)

    def _observe(self, value: Value) -> None:
        """Makes the output depend on it, or on a part of it."""
        hidden, uint, type_ = self.code.hidden, self.module.uint, value.type
        if type_.parts:
            count = len(type_.parts) if type_.scalar_count() < 9 and self.palette.chance(0.6) else 1
            for index in self.palette.sample(range(len(type_.parts)), count):
                self._observe(hidden(type_.parts[index], "CompositeExtract", value, index))
            return
        index = uint(self.palette.randrange(OUTPUT_LENGTH))
        place = self._element(self.around.output, int(type_ == FLOAT), index)
        if type_ == BOOL:
            value = hidden(UINT, "Select", value, uint(5), uint(9))
        elif type_.width != 32:
            value = hidden(UINT, "UConvert", value)
        if type_ != FLOAT:
            earlier = hidden(UINT, "IMul", hidden(UINT, "Load", place), uint(31))
            value = hidden(UINT, "IAdd", earlier, value)
        self.code.emit("OpStore", place, value)
