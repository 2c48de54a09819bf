"""Operations on numbers and Booleans, with operands that keep them defined."""

from __future__ import annotations

from collections.abc import Callable

from .builder import Builder
from .spirv_types import BOOL, FLOAT, INT, UINT, Type, Value, vector

ORDERS = ("LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual")
INTEGER_TESTS = ("IEqual", "INotEqual", *(sign + order for sign in "US" for order in ORDERS))
FLOAT_TESTS = tuple(
    nans + test for nans in ("FOrd", "FUnord") for test in ("Equal", "NotEqual", *ORDERS)
)
INTEGER_UNARY = "Not SNegate .SAbs .SSign"
INTEGER_BINARY = "IAdd ISub IMul BitwiseAnd BitwiseOr BitwiseXor .UMin .UMax .SMin .SMax"
SHIFTS = "ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic"


class Arithmetic:
    """`pick` gives some value of a type."""

    def __init__(self, code: Builder, pick: Callable[[Type], Value]) -> None:
        self.make = code.make
        self.module = code.module
        self.palette = code.palette
        self.pick = pick

    def operation(self, type_: Type) -> Value | None:
        if type_.lane == BOOL:
            return self._logic(type_) if self.palette.chance(0.3) else self._test(type_)
        if type_.lane == FLOAT:
            return self._float(type_)
        if type_.lane.kind != "Int":
            return None
        forms = {"binary": 6, "unary": 1, "shift": 1.5, "division": 1, "clamp": 0.5, "field": 0.5}
        return getattr(self, "_" + self.palette.favoured(forms))(type_)

    def conversion(self, type_: Type) -> Value | None:
        lane = self.palette.choice([*self.palette.scalars, UINT, INT])
        if type_.lane.kind not in ("Int", "Float") or lane == type_.lane:
            return None
        source = self.pick(vector(lane, type_.lanes))
        if type_.lane == FLOAT:
            return self.make(type_, "ConvertSToF", self.with_number("BitwiseAnd", source, 7))
        if lane == FLOAT:
            return self.make(type_, "ConvertFToS", self.with_number(".FClamp", source, -100, 100))
        if lane.width == type_.lane.width:
            return self.make(type_, "Bitcast", source)
        extends_sign = type_.lane.is_signed or self.palette.chance(0.4)
        return self.make(type_, "SConvert" if extends_sign else "UConvert", source)

    def with_number(self, opcode: str, value: Value, *numbers: float) -> Value:
        constants = (self.module.number(value.type, number) for number in numbers)
        return self.make(value.type, opcode, value, *constants)

    def _operands(self, type_: Type, count: int) -> list[Value]:
        operands = [self.pick(type_) for _ in range(count)]
        if count > 1 and self.palette.chance(0.4):
            constant = self.module.number(type_, self.palette.choice(self._numbers_for(type_)))
            operands[0 if self.palette.chance(0.25) else -1] = constant
        return operands

    def _numbers_for(self, type_: Type) -> list[float]:
        return [0, 1, 1, 2, -1, 0.5, 3] if type_.lane == FLOAT else self.palette.numbers

    def _logic(self, type_: Type) -> Value:
        opcode = "Logical" + self.palette.favoured_of("And Or Not Equal NotEqual")
        return self.make(type_, opcode, *self._operands(type_, 1 if opcode == "LogicalNot" else 2))

    def _test(self, type_: Type) -> Value:
        lane = self.palette.choice(self.palette.scalars)
        opcode = self.palette.choice(FLOAT_TESTS if lane == FLOAT else INTEGER_TESTS)
        return self.make(type_, opcode, *self._operands(vector(lane, type_.lanes), 2))

    def _float(self, type_: Type) -> Value:
        opcode = self.palette.favoured_of("FAdd FSub FMul .FMin .FMax FNegate .FAbs .Fma .FMix")
        if opcode == "FMul" and type_.lanes > 1 and self.palette.chance(0.5):
            return self.make(type_, "VectorTimesScalar", self.pick(type_), self.pick(FLOAT))
        count = {"FNegate": 1, ".FAbs": 1, ".Fma": 3, ".FMix": 3}.get(opcode, 2)
        return self.make(type_, opcode, *self._operands(type_, count))

    def _unary(self, type_: Type) -> Value:
        return self.make(type_, self.palette.favoured_of(INTEGER_UNARY), self.pick(type_))

    def _binary(self, type_: Type) -> Value:
        return self.make(type_, self.palette.favoured_of(INTEGER_BINARY), *self._operands(type_, 2))

    def _shift(self, type_: Type) -> Value:
        most = type_.lane.width - 1
        count_type = vector(self.palette.choice(self.palette.integers), type_.lanes)
        if self.palette.chance(0.7):
            count = self.module.number(count_type, self.palette.choice((0, 1, 2, 3, 4, most)))
        else:
            count = self.with_number("BitwiseAnd", self.pick(count_type), most)
        return self.make(type_, self.palette.favoured_of(SHIFTS), self.pick(type_), count)

    def _division(self, type_: Type) -> Value:
        opcodes = "SDiv SRem SMod" + ("" if type_.lane.is_signed else " UDiv UMod")
        if self.palette.chance(0.7):
            divisor = self.module.number(type_, self.palette.choice((1, 2, 3, 4, 8, -2, -3, -4)))
        else:
            small = self.with_number("BitwiseAnd", self.pick(type_), 15)
            divisor = self.with_number("BitwiseOr", small, 1)
        return self.make(type_, self.palette.favoured_of(opcodes), self.pick(type_), divisor)

    def _clamp(self, type_: Type) -> Value:
        low = self.palette.randint(-2, 3)
        opcode = ".SClamp" if low < 0 or self.palette.chance(0.5) else ".UClamp"
        high = low + self.palette.choice((0, 1, 3, 7, 100))
        return self.with_number(opcode, self.pick(type_), low, high)

    def _field(self, type_: Type) -> Value:
        if type_.lane.width != 32:
            return self._binary(type_)
        opcode = "BitField" + self.palette.favoured_of("UExtract SExtract Insert")
        offset = self.palette.choice((0, 1, 4, 8, 24))
        count = self.palette.choice((0, 1, 8, 32 - offset))
        operands = self._operands(type_, 2 if opcode == "BitFieldInsert" else 1)
        return self.make(type_, opcode, *operands, *map(self.module.uint, (offset, count)))
