"""Values and pointers of a given type: old ones, or new ones that are made of old ones."""

from __future__ import annotations

from .arithmetic import Arithmetic
from .builder import Builder
from .spirv_types import BOOL, FLOAT, INT, UINT, Type, Value, paths, pointer, vector

FORMS = {
    "operation": 4,
    "loaded": 3,
    "extract": 2,
    "insert": 1.5,
    "construct": 1,
    "select": 1,
    "shuffle": 1,
    "conversion": 0.7,
    "constant": 0.7,
    "dynamic_lane": 0.3,
    "copy": 0.2,
}
MAX_DEPTH = 2


class Values:
    def __init__(self, code: Builder, read_only: set[str]) -> None:
        self.code = code
        self.make = code.make
        self.module = code.module
        self.palette = code.palette
        self.arithmetic = Arithmetic(code, self.pick)
        self.read_only = read_only
        # Of the loops around the current block, with their numbers of trips.
        self.counters: list[tuple[Value, int]] = []
        self._depth = 0

    def pick(self, type_: Type) -> Value:
        chance = self.palette.chance
        if self._depth < MAX_DEPTH and chance(0.55):
            return self.fresh(type_)
        for pool, probability in ((self.code.registers, 0.4), (self.code.available, 0.85)):
            fitting = [value for value in pool if value.type == type_]
            if fitting and chance(probability):
                return self.palette.recent(fitting)
        if self.palette.uses_undefined and chance(0.1):
            return self.module.constant(type_, "Undef")
        if self.palette.uses_specialization and type_ in (UINT, INT) and chance(0.4):
            return self._specialization_constant(type_)
        return self.fresh(type_, "loaded" if self._depth <= MAX_DEPTH else "constant")

    def fresh(self, type_: Type, form: str | None = None) -> Value:
        if type_ == BOOL and not form and self.palette.chance(0.7):
            form = "operation"
        self._depth += 1
        forms = [form] if form else (self.palette.favoured(FORMS) for _ in range(6))
        made = next(filter(None, (getattr(self, "_" + it)(type_) for it in forms)), None)
        self._depth -= 1
        return made or self._constant(type_)

    def index(self, length: int) -> Value:
        fitting = [counter for counter, trips in self.counters if trips <= length]
        if fitting and self.palette.chance(0.6):
            return self.palette.choice(fitting)
        number = self.pick(self.palette.choice(self.palette.integers))
        if length & (length - 1) == 0:
            return self.arithmetic.with_number("BitwiseAnd", number, length - 1)
        return self.arithmetic.with_number(".UMin", number, length - 1)

    def part_pointer(self, base: Value, indexes: list[Value], path: tuple[int, ...]) -> Value:
        part = base.type.pointee
        for index in path:
            part = part.parts[index]
        address = pointer(base.type.storage, part)
        return self.make(address, "AccessChain", base, *indexes, root=base.root)

    def pointer_to(self, type_: Type, writes: bool = False) -> Value | None:
        bases = [it for it in self._pointers(writes) if paths(it.type.pointee, type_)]
        if not bases:
            return None
        place = self.palette.recent(bases)
        path = self.palette.choice(paths(place.type.pointee, type_))
        while path:
            length = len(path) if self.palette.chance(0.7) else self.palette.randint(1, len(path))
            place = self.part_pointer(place, self._indexes(place, path[:length]), path[:length])
            path = path[length:]
        if not (self.may_vary(place) and self.palette.chance(0.4)):
            return place
        other = self.palette.choice([it for it in self._pointers(writes) if self.joins(place, it)])
        root = other.root if other.root in self.read_only else place.root
        return self.make(place.type, "Select", self.pick(BOOL), place, other, root=root)

    def may_vary(self, place: Value) -> bool:
        return (
            self.palette.has_variable_pointers
            and place.type.storage == "StorageBuffer"
            and place.type.pointee.layout != "block"
            and not any(it.kind == "Matrix" for it in self.palette.types)
        )

    def joins(self, place: Value, other: Value) -> bool:
        """Whether a select or a phi may choose between the two."""
        same_root = place.root == other.root
        return place.type == other.type and (same_root or self.palette.crosses_buffers)

    def load(self, place: Value) -> Value:
        value = self.make(place.type.pointee, "Load", place)
        return self._recast(value, value.type.with_layout(""))

    def store(self, place: Value, value: Value) -> None:
        self.code.emit("OpStore", place, self._recast(value, place.type.pointee))

    def _pointers(self, writes: bool) -> list[Value]:
        barred = self.read_only if writes else ()
        return [it for it in self.code.available if it.root and it.root not in barred]

    def _indexes(self, base: Value, path: tuple[int, ...]) -> list[Value]:
        indexes, whole = [], base.type.pointee
        for index in path:
            if whole.kind != "Struct" and self._depth <= MAX_DEPTH and self.palette.chance(0.3):
                self._depth += 1
                indexes.append(self.index(len(whole.parts)))
                self._depth -= 1
            else:
                indexes.append(self.module.number(self.palette.choice((UINT, INT)), index))
            whole = whole.parts[index]
        return indexes

    def _recast(self, value: Value, type_: Type) -> Value:
        if value.type == type_:
            return value
        if self.palette.is_modern and self.palette.chance(0.7):
            return self.make(type_, "CopyLogical", value)
        parts = [
            self._recast(self.code.hidden(old, "CompositeExtract", value, index), new)
            for index, (old, new) in enumerate(zip(value.type.parts, type_.parts))
        ]
        return self.make(type_, "CompositeConstruct", *parts)

    def _specialization_constant(self, type_: Type) -> Value:
        constant = self.module.constant(type_, "SpecConstant", self.palette.randint(1, 2))
        decoration = f"OpDecorate {constant} SpecId {constant.id[1:]}"
        if decoration not in self.module.decorations:
            self.module.decorations.append(decoration)
        return constant

    def _operation(self, type_: Type) -> Value | None:
        return self.arithmetic.operation(type_)

    def _conversion(self, type_: Type) -> Value | None:
        return self.arithmetic.conversion(type_)

    def _constant(self, type_: Type) -> Value:
        if self.palette.chance(0.08):
            return self.module.constant(type_, "ConstantNull")
        if type_.parts:
            parts = map(self._constant, type_.parts)
            return self.module.constant(type_, "ConstantComposite", *parts)
        numbers = self.palette.numbers[:6] if type_ == FLOAT else self.palette.numbers
        return self.module.number(type_, self.palette.choice(numbers))

    def _copy(self, type_: Type) -> Value:
        return self.make(type_, "CopyObject", self.pick(type_))

    def _loaded(self, type_: Type) -> Value | None:
        place = self.pointer_to(type_)
        return place and self.load(place)

    def _extract(self, type_: Type) -> Value | None:
        wholes = [it for it in self.palette.types if it != type_ and paths(it, type_)]
        if not wholes:
            return None
        whole = self.palette.choice(wholes)
        path = self.palette.choice(paths(whole, type_))
        return self.make(type_, "CompositeExtract", self.pick(whole), *path)

    def _insert(self, type_: Type) -> Value | None:
        if not type_.parts:
            return None
        value = self.pick(type_)
        for _ in range(self.palette.choice((1, 1, 2, 4))):
            path, part = [], type_
            while part.parts and (not path or self.palette.chance(0.5)):
                path.append(self.palette.randrange(len(part.parts)))
                part = part.parts[path[-1]]
            value = self.make(type_, "CompositeInsert", self.pick(part), value, *path)
        return value

    def _construct(self, type_: Type) -> Value | None:
        if not type_.parts:
            return None
        source = self.pick(type_) if self.palette.chance(0.4) else None
        parts = [
            self.make(part, "CompositeExtract", source, index)
            if source and self.palette.chance(0.9)
            else self.pick(part)
            for index, part in enumerate(type_.parts)
        ]
        if type_.kind != "Struct" and self.palette.chance(0.4):
            parts = self.palette.choices(parts, k=len(parts))
        return self.make(type_, "CompositeConstruct", *parts)

    def _select(self, type_: Type) -> Value | None:
        if type_.lane.parts and not self.palette.is_modern:
            return None
        is_whole = self.palette.is_modern and self.palette.chance(0.5)
        condition = self.pick(BOOL if is_whole else vector(BOOL, type_.lanes))
        return self.make(type_, "Select", condition, self.pick(type_), self.pick(type_))

    def _shuffle(self, type_: Type) -> Value | None:
        if type_.lanes == 1:
            return None
        kin = [it for it in (*self.palette.types, type_) if it.lanes > 1 and it.lane == type_.lane]
        first = self.pick(self.palette.choice(kin))
        second = first if self.palette.chance(0.4) else self.pick(self.palette.choice(kin))
        lanes = self.palette.choices(range(first.type.lanes + second.type.lanes), k=type_.lanes)
        return self.make(type_, "VectorShuffle", first, second, *lanes)

    def _dynamic_lane(self, type_: Type) -> Value | None:
        if type_.lanes > 1:
            operands = self.pick(type_), self.pick(type_.lane), self.index(type_.lanes)
            return self.make(type_, "VectorInsertDynamic", *operands)
        if type_.parts:
            return None
        whole = vector(type_, self.palette.randint(2, 4))
        return self.make(type_, "VectorExtractDynamic", self.pick(whole), self.index(whole.lanes))
