"""SPIRV-Headers' JSON grammar, read into one model of operand kinds and instruction sets."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Json = dict[str, Any]

NO_VERSION = 0xFF

# The order matters: is_id() and is_id_use() in grammar.hpp compare against these.
LEADING_KINDS = ["IdRef", "IdScope", "IdMemorySemantics", "IdResultType", "IdResult"]

# Name in C++, grammar file, and the import name. A final "." matches any version after it.
EXTENDED_SETS = [
    ("Glsl", "glsl.std.450", "GLSL.std.450"),
    ("OpenCl", "opencl.std.100", "OpenCL.std"),
    ("AmdExplicitVertex", "spv-amd-shader-explicit-vertex-parameter",
     "SPV_AMD_shader_explicit_vertex_parameter"),
    ("AmdTrinaryMinMax", "spv-amd-shader-trinary-minmax", "SPV_AMD_shader_trinary_minmax"),
    ("AmdGcn", "spv-amd-gcn-shader", "SPV_AMD_gcn_shader"),
    ("AmdBallot", "spv-amd-shader-ballot", "SPV_AMD_shader_ballot"),
    ("Tosa", "tosa.001000.1", "TOSA.001000.1"),
    ("MotionEngine", "arm.motion-engine.100", "Arm.MotionEngine.100"),
    ("MlOperations", "arm.experimental-ml-operations", "Arm.ExperimentalMLOperations."),
    ("LegacyDebug", "debuginfo", "DebugInfo"),
    ("OpenClDebug", "opencl.debuginfo.100", "OpenCL.DebugInfo.100"),
    ("ShaderDebug", "nonsemantic.shader.debuginfo", "NonSemantic.Shader.DebugInfo."),
    ("ClspvReflection", "nonsemantic.clspvreflection", "NonSemantic.ClspvReflection."),
    ("VkspReflection", "nonsemantic.vkspreflection", "NonSemantic.VkspReflection."),
    ("GraphDebug", "nonsemantic.graph.debuginfo", "NonSemantic.Graph.DebugInfo."),
    ("DebugPrintf", "nonsemantic.debugprintf", "NonSemantic.DebugPrintf"),
    ("DebugBreak", "nonsemantic.debugbreak", "NonSemantic.DebugBreak"),
]  # fmt: skip

# The supplement has these for headers that do not.
NEWER_SETS = {"MlOperations", "GraphDebug"}


@dataclass(frozen=True)
class Operand:
    kind: str
    quantifier: str
    name: str


@dataclass(frozen=True)
class Entry:
    """An instruction or an enumerant."""

    name: str
    aliases: list[str]
    value: int
    operands: list[Operand]
    capabilities: list[str]
    extensions: list[str]
    first_version: int
    last_version: int
    category: str

    @property
    def is_universal(self) -> bool:
        never = minor_version("None")
        return not self.capabilities and (self.first_version, self.last_version) == (0, never)


@dataclass(frozen=True)
class Family:
    """An operand kind or an instruction set."""

    name: str
    category: str
    entries: list[Entry]
    import_name: str = ""

    def find(self, name: str) -> Entry | None:
        return next((e for e in self.entries if name in (e.name, *e.aliases)), None)


@dataclass(frozen=True)
class Grammar:
    kinds: list[Family]
    core: Family
    extended: list[Family]
    generators: dict[int, str]
    unlisted_extensions: set[str]

    def families(self) -> list[Family]:
        return [self.core, *self.extended, *self.kinds]

    def extensions(self) -> list[str]:
        entries = (entry for family in self.families() for entry in family.entries)
        return sorted(self.unlisted_extensions.union(*(entry.extensions for entry in entries)))


def minor_version(text: str) -> int:
    return NO_VERSION if text == "None" else int(text.split(".")[1])


def _entry(source: Json, own_kinds: dict[str, str]) -> Entry:
    operands = [
        Operand(own_kinds.get(o["kind"], o["kind"]), o.get("quantifier", ""), o.get("name", ""))
        for o in source.get("operands") or source.get("parameters") or []
    ]
    return Entry(
        name=source.get("opname") or source["enumerant"],
        aliases=source.get("aliases", []),
        value=int(str(source.get("opcode", source.get("value"))), 0),
        operands=operands,
        capabilities=source.get("capabilities", []),
        extensions=source.get("extensions", []),
        first_version=minor_version(source.get("version", "1.0")),
        last_version=minor_version(source.get("lastVersion", "None")),
        category=re.sub(r"[^A-Za-z]", "", source.get("class", "Reserved").title()),
    )


def _entries(sources: list[Json], own_kinds: dict[str, str]) -> list[Entry]:
    return sorted((_entry(source, own_kinds) for source in sources), key=lambda e: e.value)


def _kinds(source: Json, own_kinds: dict[str, str]) -> list[Family]:
    return [
        Family(
            own_kinds.get(kind["kind"], kind["kind"]),
            kind["category"],
            _entries(kind.get("enumerants", []), own_kinds),
        )
        for kind in source.get("operand_kinds", [])
    ]


def _generators(registry: Path) -> dict[int, str]:
    ids = ElementTree.parse(registry).iterfind("ids[@type='vendor']/id")
    return {
        int(tool.attrib["value"]): " ".join(filter(None, (tool.get("vendor"), tool.get("tool"))))
        for tool in ids
    }


def load(folder: Path) -> Grammar:
    source = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    core = Family("Core", "Set", _entries(source["instructions"], {}))
    by_name = {kind.name: kind for kind in _kinds(source, {})}
    kinds = [by_name.pop(name) for name in LEADING_KINDS]
    kinds += [Family("Continuation", "Literal", []), *by_name.values()]

    extended = []
    for name, file, import_name in EXTENDED_SETS:
        path = folder / f"extinst.{file}.grammar.json"
        is_too_new = name in NEWER_SETS and not path.exists()
        source = {"instructions": []} if is_too_new else json.loads(path.read_bytes())
        # Several sets define a kind of the same name, so each gets its set's name in front.
        own_kinds = {
            kind["kind"]: name + kind["kind"].removeprefix("Debug")
            for kind in source.get("operand_kinds", [])
        }
        kinds += _kinds(source, own_kinds)
        entries = _entries(source["instructions"], own_kinds)
        extended.append(Family(name, "Set", entries, import_name))

    return Grammar(kinds, core, extended, _generators(folder.parent / "spir-v.xml"), set())
