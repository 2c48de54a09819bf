"""Reads rules as the optimizer prints them: `from -> to; freedoms; guard`."""

from __future__ import annotations

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass


class Freedom(enum.IntFlag):
    """As in src/fold/freedoms.hpp."""

    NO_NAN = 1
    NO_INF = 2
    NO_SIGNED_ZERO = 4
    RECIPROCAL = 8
    CONTRACT = 16
    REASSOCIATE = 32
    NO_FLUSH = 64
    APPROXIMATE = 128


@dataclass(frozen=True)
class Node:
    name: str  # An opcode, a variable, a number or "width".
    operands: tuple[Node, ...] = ()

    def names(self) -> set[str]:
        return {self.name}.union(*(operand.names() for operand in self.operands))

    def is_constant(self) -> bool:
        return not self.names() & {"x", "y", "z", "w"}


@dataclass(frozen=True)
class Rule:
    name: str
    before: Node
    after: Node
    needs: Freedom
    guard: Node | None


def parse_node(text: str) -> Node:
    def read(tokens: Iterator[str], token: str) -> Node:
        if not token.endswith("("):
            return Node(token)
        operands = [read(tokens, each) for each in iter(tokens.__next__, ")")]
        return Node(token[:-1], tuple(operands))

    tokens = iter(re.findall(r"[-\w]+\(?|\)", text))
    return read(tokens, next(tokens))


def parse_rule(line: str) -> Rule:
    name, needs, guard = (part.strip() for part in line.split(";"))
    before, after = map(parse_node, name.split(" -> "))
    return Rule(name, before, after, Freedom(int(needs)), parse_node(guard) if guard else None)
