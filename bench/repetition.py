"""Makes a large module of any small one, by repeating stretches of its code in place.

Whatever a test shows once then happens thousands of times, to the same variables and in the same
loops. The result is for measuring, and may be invalid.
"""

from __future__ import annotations

import random
import re
from dataclasses import dataclass

Instruction = list[str]  # The words of a line of assembly with numbered ids.

ENDS_BLOCK = re.compile(
    r"Op(Branch|Switch|Return|Kill|Unreachable|Terminate|Ignore|EmitMesh|SelectionMerge|LoopMerge)"
)
VALUE_TYPES = {"OpTypeBool", "OpTypeInt", "OpTypeFloat", "OpTypeVector", "OpTypeMatrix"}
MOST_STRETCHES = 4


def opcode(inst: Instruction) -> str:
    return inst[2] if inst[0].startswith("%") else inst[0]


@dataclass(frozen=True)
class Stretch:
    """From after the phis of one block to before the branch of the same or a later one."""

    begin: int
    end: int
    first_label: str
    last_label: str


class Repeater:
    def __init__(self, text: str, seed: int) -> None:
        self.code = [line.split(" ") for line in text.splitlines() if line]
        self.random = random.Random(seed)
        self.labels = {it[0]: at for at, it in enumerate(self.code) if opcode(it) == "OpLabel"}
        types = {it[0] for it in self.code if opcode(it) in VALUE_TYPES}
        self.type_of = {it[0]: it[3] for it in self.code if len(it) > 3 and it[3] in types}

    def grown_by(self, instructions: int) -> str:
        count = self.random.randint(1, MOST_STRETCHES) if self.labels else 0
        stretches = sorted((self.choose() for _ in range(count)), key=lambda it: it.begin)
        result: list[Instruction] = []
        done = 0
        for stretch in stretches:
            if done <= stretch.begin < stretch.end:
                times = instructions // (count * (stretch.end - stretch.begin))
                result += self.code[done : stretch.begin] + self.repeated(stretch, times)
                done = stretch.end
        return "".join(" ".join(inst) + "\n" for inst in result + self.code[done:])

    def end_of(self, label: str) -> int:
        at = self.labels[label]
        while not ENDS_BLOCK.match(self.code[at][0]):
            at += 1
        return at

    def merge_after(self, label: str) -> str | None:
        """Of the construct that the block heads or leads into."""
        ending = self.code[self.end_of(label)]
        if ending[0] == "OpBranch":
            header = self.code[self.end_of(ending[1])]
            merge = header[1] if header[0] == "OpLoopMerge" else None
        else:
            merge = ending[1] if ending[0] == "OpSelectionMerge" else None
        return merge if merge and self.labels[merge] > self.labels[label] else None

    def choose(self) -> Stretch:
        first = last = self.random.choice(list(self.labels))
        begin = self.labels[first] + 1
        while opcode(self.code[begin]) in ("OpPhi", "OpVariable", "OpLine"):
            begin += 1
        while self.random.random() < 0.7 and (merge := self.merge_after(last)):
            last = merge
        return Stretch(begin, self.end_of(last), first, last)

    def carried_values(self, stretch: Stretch, defined: set[str]) -> dict[str, str]:
        """Some values from outside, each with a result of the previous copy to use instead."""
        last_block = self.code[max(stretch.begin, self.labels[stretch.last_label]) : stretch.end]
        results = {self.type_of[it[0]]: it[0] for it in last_block if it[0] in self.type_of}
        constants = {it[0] for it in self.code if "Constant" in opcode(it)}
        named = {word for inst in self.code[stretch.begin : stretch.end] for word in inst}
        return {
            value: results[self.type_of[value]]
            for value in sorted(named - defined - constants)
            if self.type_of.get(value) in results and self.random.random() < 0.4
        }

    def repeated(self, stretch: Stretch, times: int) -> list[Instruction]:
        """The last copy keeps its ids, since later code names them."""
        original = self.code[stretch.begin : stretch.end]
        defined = {inst[0] for inst in original if inst[0].startswith("%")}
        carried = self.carried_values(stretch, defined)
        result: list[Instruction] = []
        names: dict[str, str] = {}
        for copy in range(times, -1, -1):
            previous = names
            names = {it: f"{it}_{copy}" if copy else it for it in defined}
            names |= {outer: previous.get(inner, outer) for outer, inner in carried.items()}
            in_phis = {stretch.first_label: previous.get(stretch.last_label, stretch.first_label)}
            for inst in original:
                renaming = names | in_phis if opcode(inst) == "OpPhi" else names
                result.append([renaming.get(word, word) for word in inst])
        return result
