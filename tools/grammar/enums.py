"""Writes the grammar's names as C++ enumerations."""

from __future__ import annotations

from collections.abc import Iterable

from model import Entry, Family, Grammar

Members = Iterable[tuple[str, int]]

EXTENDED_OP_STRIDE = 256


def _enum(name: str, base: str, members: Members) -> str:
    lines = [f"  {'k' if key[0].isdigit() else ''}{key} = {value}," for key, value in members]
    return "\n".join([f"enum class {name} : {base} {{", *lines, "};"])


def _numbered(names: Iterable[str]) -> Members:
    return ((name, number) for number, name in enumerate(names))


def _members(entries: list[Entry], prefix: str = "") -> list[tuple[str, int]]:
    return [(n.removeprefix(prefix), e.value) for e in entries for n in (e.name, *e.aliases)]


def _opcodes(grammar: Grammar) -> list[str]:
    """The core opcodes, then the extended instructions that the IR treats as opcodes."""
    sets = {family.name: family.entries for family in grammar.extended}
    glsl = (grammar.core.entries[-1].value // EXTENDED_OP_STRIDE + 1) * EXTENDED_OP_STRIDE
    debug = glsl + EXTENDED_OP_STRIDE
    members = _members(grammar.core.entries, "Op")
    members += [("Glsl" + e.name, glsl + e.value) for e in sets["Glsl"]]
    members += [(e.name, debug + e.value) for e in sets["ShaderDebug"]]
    return [
        _enum("Op", "uint16_t", members),
        f"inline constexpr uint32_t kFirstGlslOp = {glsl};",
        f"inline constexpr uint32_t kFirstDebugOp = {debug};",
        f"inline constexpr uint32_t kOpLimit = {debug + EXTENDED_OP_STRIDE};",
    ]


def _kind(kind: Family) -> str:
    name = kind.name + ("Mask" if kind.category == "BitEnum" else "")
    return _enum(name, "uint32_t", _members(kind.entries))


def write(grammar: Grammar) -> str:
    classes = sorted({entry.category for entry in grammar.core.entries})
    sets = [family.name for family in grammar.extended]
    capabilities = next(kind for kind in grammar.kinds if kind.name == "Capability")
    entries = sum(len(family.entries) for family in grammar.families())
    parts = [
        "#pragma once\n#include <cstdint>\nnamespace spur {",
        *_opcodes(grammar),
        _enum("OpClass", "uint8_t", _numbered(classes)),
        _enum("OperandKind", "uint8_t", _numbered(kind.name for kind in grammar.kinds)),
        _enum("ExtSet", "uint8_t", _numbered([*sets, "OtherNonSemantic", "Unknown"])),
        _enum("Extension", "uint16_t", _numbered(grammar.extensions())),
        f"inline constexpr uint32_t kEntryCount = {entries};",
        f"inline constexpr uint32_t kExtensionCount = {len(grammar.extensions())};",
        f"inline constexpr uint32_t kCapabilityLimit = {capabilities.entries[-1].value + 1};",
        *(_kind(kind) for kind in grammar.kinds if kind.entries),
        *(_enum(f.name + "Op", "uint32_t", _members(f.entries)) for f in grammar.extended),
        "}  // namespace spur\n",
    ]
    return "\n".join(parts)


def write_classes(grammar: Grammar) -> str:
    rows = [f"{{Op::{e.name[2:]}, OpClass::{e.category}}}," for e in grammar.core.entries]
    return "\n".join([*rows, ""])
