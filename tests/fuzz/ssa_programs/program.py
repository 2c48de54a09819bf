"""A whole module: its memory, its functions and its preamble."""

from __future__ import annotations

from .builder import Builder
from .function import OUTPUT_LENGTH, Function, Surroundings
from .module import Module
from .palette import Palette
from .spirv_types import FLOAT, UINT, Type, array, integer
from .values import Values


class Program:
    def __init__(self, seed: int) -> None:
        self.palette = palette = Palette(seed)
        self.module = module = Module()
        self.env = "vulkan1.3" if palette.is_modern else "vulkan1.1"
        around = self._surroundings()
        for _ in range(palette.randrange(4)):
            around.callees.append(Function(module, palette, around, is_main=False))
        self.main = Function(module, palette, around, is_main=True)

    def text(self) -> str:
        module = self.module
        interface = " ".join(map(str, module.variables)) if self.palette.is_modern else ""
        lines = [
            f"; ENV: {self.env}",
            *(f"OpCapability {capability}" for capability in self._capabilities()),
            'OpExtension "SPV_KHR_8bit_storage"',
            '%glsl = OpExtInstImport "GLSL.std.450"',
            "OpMemoryModel Logical GLSL450",
            f'OpEntryPoint GLCompute {self.main.id} "main" {interface}',
            f"OpExecutionMode {self.main.id} LocalSize 1 1 1",
            *module.decorations,
            *module.globals,
            *module.code,
        ]
        return "\n".join(lines) + "\n"

    def _capabilities(self) -> list[str]:
        capabilities = [
            "Shader",
            "Int64",
            *(f"UniformAndStorageBuffer{n}BitAccess" for n in (8, 16)),
        ]
        if not self.palette.stores_narrow_numbers:
            capabilities += ["Int8", "Int16"]
        if self.palette.has_variable_pointers:
            suffix = "" if self.palette.crosses_buffers else "StorageBuffer"
            capabilities.append("VariablePointers" + suffix)
        return capabilities

    def _members(self) -> list[Type]:
        storable = [it for it in self.palette.types if not it.holds("Bool")]
        return self.palette.choices(storable, k=self.palette.randint(2, 5))

    def _surroundings(self) -> Surroundings:
        module, palette = self.module, self.palette
        output = module.buffer("StorageBuffer", [array(it, OUTPUT_LENGTH) for it in (UINT, FLOAT)])
        narrow = None
        if palette.stores_narrow_numbers:
            narrow = module.buffer("StorageBuffer", [array(integer(16), 8)])
        numbers = [array(it, 4) for it in dict.fromkeys(palette.scalars)]
        memory = [module.buffer("StorageBuffer", numbers + self._members())]
        module.decorate(memory[0], "NonWritable")
        if palette.chance(0.4):
            memory.append(module.buffer("Uniform", self._members()))
        read_only = {it.id for it in memory}

        members = self._members()
        memory += [module.buffer("StorageBuffer", members) for _ in range(palette.randrange(3))]
        constants = Values(Builder(module, palette), read_only)
        for type_ in palette.choices(palette.types, k=palette.randrange(4)):
            memory.append(module.variable("Private", type_, constants.fresh(type_, "constant")))
        return Surroundings(output, narrow, memory, read_only)
