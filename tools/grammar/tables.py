"""Writes the grammar as constant C++ arrays that hold no pointers, so none needs relocating."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import forms
from model import Entry, Family, Grammar, Operand

QUANTIFIERS = {"": "One", "?": "Optional", "*": "Any"}
NAME_SLOTS = 8192
VALUE_SLOTS = 4096
ABSENT = 0xFFFF
# Entries with a value below this are found without a search.
SMALL_VALUES = 128
# Lets the disassembler copy any short name as one block of this size.
TEXT_SLACK = 32


def name_hash(first_number: int, name: str) -> int:
    """Must match name_hash() in src/grammar/grammar.cpp."""
    data = name.encode()
    width = next(width for width in (8, 4, 2, 1) if width <= len(data))
    head, tail = (int.from_bytes(end, "little") for end in (data[:width], data[-width:]))
    state = (head + first_number) * 0x9E3779B97F4A7C15 + (tail + len(data)) * 0xD6E8FEB86659FD93
    return state % 2**64 // (2**64 // NAME_SLOTS)


def value_hash(first_number: int, value: int) -> int:
    """Must match value_hash() in src/grammar/grammar.cpp."""
    return ((first_number << 16) + value) * 0x9E3779B1 % 2**32 // (2**32 // VALUE_SLOTS)


def _array(element: str, name: str, rows: Iterable[object], linkage: str = "extern const") -> str:
    return f"{linkage} {element} {name}[] = {{\n" + ",\n".join(map(str, rows)) + "};"


class _Pool:
    """An array that stores each distinct run of items once."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self._starts: dict[tuple[str, ...], int] = {}

    def add(self, run: Sequence[str], terminator: Sequence[str] = ()) -> str:
        start = self._starts.setdefault(tuple(run), len(self.items))
        if start == len(self.items):
            self.items += [*run, *terminator]
        return f"{{{start}, {len(run)}}}"


class _Tables:
    def __init__(self) -> None:
        self.text, self.operands = _Pool(), _Pool()
        self.capabilities, self.extensions = _Pool(), _Pool()
        self.entries: list[str] = []
        self.families: list[str] = []
        self.names = [f"{{0, 0, {ABSENT}}}"] * NAME_SLOTS
        self.values = [ABSENT] * VALUE_SLOTS
        self._taken: set[int] = set()

    def string(self, text: str) -> str:
        # A null follows each string, uncounted, so that the C interface can hand names out.
        return self.text.add([str(byte) for byte in text.encode()], terminator=["0"])

    def add_family(self, family: Family) -> None:
        first = len(self.entries)
        for entry in family.entries:
            for name in (entry.name, *entry.aliases):
                self.index_name(first, len(self.entries), name)
            if entry.value >= SMALL_VALUES:
                self._index_value(first, len(self.entries), entry.value)
            self.entries.append(
                self._entry(entry, "IdRef" if family.category == "Set" else forms.LITERAL)
            )
        places = {entry.value: place for place, entry in enumerate(family.entries)}
        row = [places.get(value, SMALL_VALUES) for value in range(SMALL_VALUES)]
        small = "{" + ", ".join(map(str, row)) + "}"
        name = self.string(family.import_name or family.name)
        entries = f"{{{first}, {len(family.entries)}}}"
        self.families.append(f"{{{name}, {entries}, Category::{family.category}, {small}}}")

    def index_name(self, first_number: int, number: int, name: str) -> None:
        slot = name_hash(first_number, name)
        while slot in self._taken:
            slot = (slot + 1) % NAME_SLOTS
        self._taken.add(slot)
        self.names[slot] = f"{{{self.string(name).strip('{}')}, {number}}}"

    def _index_value(self, first_number: int, number: int, value: int) -> None:
        slot = value_hash(first_number, value)
        while self.values[slot] != ABSENT:
            slot = (slot + 1) % VALUE_SLOTS
        self.values[slot] = number

    def _operand(self, operand: Operand) -> str:
        name = self.string(operand.name.strip("'").split("'")[0])
        quantifier = QUANTIFIERS[operand.quantifier]
        return f"{{OperandKind::{operand.kind}, Quantifier::{quantifier}, {name}}}"

    def _entry(self, entry: Entry, plain_kind: str) -> str:
        kinds = [operand.kind for operand in entry.operands]
        quantifiers = [operand.quantifier for operand in entry.operands]
        least, most = quantifiers.count(""), 0xFF if "*" in quantifiers else len(kinds)
        if any(kind != plain_kind for kind in kinds) or "" in quantifiers[least:]:
            least, most = 1, 0
        fields = [
            entry.value,
            self.string(entry.name),
            self.operands.add([self._operand(operand) for operand in entry.operands]),
            self.capabilities.add(["Capability::" + name for name in entry.capabilities]),
            self.extensions.add(["Extension::" + name for name in entry.extensions]),
            entry.first_version,
            entry.last_version,
            "OpClass::" + entry.category,
            json.dumps(entry.is_universal),
            json.dumps("IdResultType" in kinds),
            json.dumps("IdResult" in kinds),
            least,
            most,
        ]
        return "{" + ", ".join(map(str, fields)) + "}"


def write(grammar: Grammar) -> str:
    tables = _Tables()
    for family in grammar.families():
        tables.add_family(family)
    by_opcode = [ABSENT] * (grammar.core.entries[-1].value + 1)
    for index, entry in enumerate(grammar.core.entries):
        by_opcode[entry.value] = index
    extensions = [tables.string(name) for name in grammar.extensions()]
    for number, name in enumerate(grammar.extensions(), len(tables.entries)):
        tables.index_name(len(tables.entries), number, name)
    last_generator = max(grammar.generators)
    generators = [tables.string(grammar.generators.get(n, "")) for n in range(last_generator + 1)]
    parts = [
        f"extern const uint32_t kOpcodeCount = {len(by_opcode)};",
        _array("uint16_t", "kEntryOfOpcode", by_opcode),
        _array("Entry", "kEntries", tables.entries),
        _array("Family", "kFamilies", tables.families),
        _array("OperandSpec", "kOperands", tables.operands.items),
        _array("Capability", "kCapabilities", tables.capabilities.items),
        _array("Extension", "kExtensions", tables.extensions.items),
        _array("Form", "kForms", forms.rows(grammar)),
        _array("SimpleRow", "kSimpleEnumerants", forms.simple_enumerants(grammar)),
        _array("NameSlot", "kNameSlots", tables.names, "constexpr"),
        _array("uint16_t", "kValueSlots", tables.values, "constexpr"),
        _array("Text", "kExtensionNames", extensions, "constexpr"),
        _array("Text", "kGeneratorNames", generators, "constexpr"),
        _array("char", "kText", [*tables.text.items, *[0] * TEXT_SLACK]),
    ]
    return "\n".join([*parts, ""])
