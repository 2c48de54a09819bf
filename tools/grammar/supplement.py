"""Adds the facts of supplement.txt to a grammar, wherever the headers lack them."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from model import NO_VERSION, Entry, Family, Grammar, Operand, minor_version

OPERAND = re.compile(r"\s*(\w+)([?*]?)\s*(.*)")


class SupplementError(Exception):
    """A statement that is malformed, or that the headers contradict."""


@dataclass(frozen=True)
class Claim:
    """What a statement says of an entry: its name, and some of the other fields of Entry."""

    name: str
    fields: dict[str, Any]


def _statements(text: str) -> list[str]:
    """An indented line continues the one before it."""
    joined = re.sub(r"\n +", " ", re.sub(r"#.*", "", text))
    return [line.strip() for line in joined.splitlines() if line.strip()]


def _operand(text: str) -> Operand:
    match = OPERAND.fullmatch(text)
    if not match:
        raise SupplementError(f"'{text}' is not an operand")
    return Operand(*match.groups())


def _claim(text: str) -> Claim:
    head, parenthesis, operands = text.partition("(")
    name, *settings = head.split()
    fields: dict[str, Any] = {}
    if parenthesis:
        fields["operands"] = [_operand(operand) for operand in operands.rstrip(") ").split(",")]
    for setting in settings:
        key, _, value = setting.partition("=")
        if key in ("capabilities", "extensions"):
            fields[key] = value.split(",")
        elif key == "class":
            fields["category"] = value
        elif key == "version":
            fields["first_version"] = minor_version(value)
        else:
            raise SupplementError(f"'{key}' is not a field")
    return Claim(name, fields)


class _Merger:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._families = {family.name: family for family in grammar.families()}

    def apply(self, statement: str) -> None:
        subject, key, *rest = statement.split(maxsplit=2)
        text = "".join(rest)
        if subject == "Extension":
            self._grammar.unlisted_extensions.add(key)
        elif subject == "Generator":
            self._grammar.generators[int(key)] = text
        elif subject == "Kind":
            self._add_kind(key, text)
        elif subject in self._families:
            new, _, old = text.partition(" was ")
            self._merge(self._families[subject], int(key, 0), _claim(new), old)
        else:
            raise SupplementError(f"there is no operand kind or instruction set {subject}")

    def _add_kind(self, name: str, category: str) -> None:
        if name not in self._families:
            self._families[name] = Family(name, category, [])
            self._grammar.kinds.append(self._families[name])
        if self._families[name].category != category:
            raise SupplementError(f"the headers make it a {self._families[name].category}")

    def _merge(self, family: Family, value: int, claim: Claim, formerly: str) -> None:
        namesake = family.find(claim.name)
        if namesake and namesake.value != value:
            raise SupplementError(f"the headers give {claim.name} the value {namesake.value}")
        known = next((entry for entry in family.entries if entry.value == value), None)
        if not known:
            if formerly:
                raise SupplementError("the headers have no such value to correct")
            known = Entry(claim.name, [], value, [], [], [], NO_VERSION, NO_VERSION, "Reserved")
        else:
            difference = self._difference(known, claim)
            if not difference:
                return
            if not formerly or self._difference(known, _claim(formerly)):
                raise SupplementError(f"the headers have {difference}")
            family.entries.remove(known)
        aliases = [name for name in (known.name, *known.aliases) if name != claim.name]
        family.entries.append(replace(known, name=claim.name, aliases=aliases, **claim.fields))
        family.entries.sort(key=lambda entry: entry.value)

    def _difference(self, entry: Entry, claim: Claim) -> str:
        """Empty if they agree. Newer headers may add names, enablers and optional operands."""
        if claim.name not in (entry.name, *entry.aliases):
            return f"the name {entry.name}"
        if "operands" in claim.fields:
            claimed = [operand.kind + operand.quantifier for operand in claim.fields["operands"]]
            actual = [operand.kind + operand.quantifier for operand in entry.operands]
            added = entry.operands[len(claimed) :]
            if actual[: len(claimed)] != claimed or not all(o.quantifier for o in added):
                return f"the operands ({', '.join(actual)})"
        find = self._families["Capability"].find
        enablers = [find(name) for name in entry.capabilities]
        if any(find(name) not in enablers for name in claim.fields.get("capabilities", [])):
            return f"the capabilities [{', '.join(entry.capabilities)}]"
        if not set(claim.fields.get("extensions", [])) <= set(entry.extensions):
            return f"the extensions [{', '.join(entry.extensions)}]"
        return ""


def merge(grammar: Grammar, path: Path) -> None:
    merger = _Merger(grammar)
    for statement in _statements(path.read_text(encoding="utf-8")):
        try:
            merger.apply(statement)
        except (SupplementError, ValueError) as error:
            raise SupplementError(f"{path}: {statement}: {error}") from error
