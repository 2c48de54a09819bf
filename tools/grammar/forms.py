"""The usual form of each common instruction, as src/grammar/forms.hpp describes it."""

from __future__ import annotations

from dataclasses import dataclass, field

from model import LEADING_KINDS, NO_VERSION, Entry, Family, Grammar

FORM_COUNT = 512
FORM_WORDS = 16
SIMPLE_VALUES = 64
SIMPLE_NEEDS_SHADER = 0x80
LITERAL = "LiteralInteger"
PLAIN_KINDS = {kind: [kind] for kind in (*LEADING_KINDS, LITERAL)}
PLAIN_KINDS["PairIdRefIdRef"] = ["IdRef", "IdRef"]
# The kinds whose own word decides how to read on, and the kind of the words that then follow.
FINAL_KINDS = {
    "LiteralString": ("String", "Continuation"),
    "LiteralContextDependentNumber": ("Number", "Continuation"),
    "LiteralExtInstInteger": ("Extended", "IdRef"),
}


@dataclass
class Form:
    kinds: list[str] = field(default_factory=lambda: [LITERAL])
    least: int = 1
    catch: str = "None"
    catch_word: int = 0

    def repeat(self, kind: str) -> None:
        self.kinds += [kind] * FORM_WORDS

    def ends_with_enumerant(self) -> bool:
        return self.catch == "Enumerant" and self.catch_word == len(self.kinds) - 1

    def set_catch(self, catch: str, kind: str) -> None:
        self.catch, self.catch_word = catch, len(self.kinds)
        self.kinds.append(kind)
        self.least = len(self.kinds)


def _form(entry: Entry, enumerations: dict[str, bool]) -> Form | None:
    """`enumerations` says of each whether any of its enumerants has parameters."""
    form = Form()
    for operand in entry.operands:
        kind, is_last = operand.kind, operand is entry.operands[-1]
        if kind in PLAIN_KINDS:
            form.kinds += PLAIN_KINDS[kind]
            if not operand.quantifier:
                form.least = len(form.kinds)
            elif operand.quantifier == "*":
                form.repeat(form.kinds[-1])
            if len(PLAIN_KINDS[kind]) > 1:
                form.catch = "Pairs"
        elif operand.quantifier:
            break
        elif form.ends_with_enumerant() and enumerations.get(kind) is False:
            form.catch = "TwoEnumerants"
            form.kinds.append(kind)
            form.least += 1
        elif form.catch != "None":
            return None
        elif kind in FINAL_KINDS and (is_last or kind == "LiteralExtInstInteger"):
            form.set_catch(FINAL_KINDS[kind][0], kind)
            form.repeat(FINAL_KINDS[kind][1])
            break
        elif enumerations.get(kind) is False:
            form.set_catch("Enumerant", kind)
        elif kind in enumerations and is_last:
            form.set_catch("Parameters", kind)
            form.repeat(LITERAL)
        else:
            return None
    if not entry.is_universal:
        if form.catch != "None":
            return None
        form.catch = "Restricted"
    return form if form.least <= FORM_WORDS and entry.name != "OpExtInstImport" else None


def _row(opcode: int, form: Form | None) -> str:
    if form is None:
        return "{}"
    kinds = form.kinds[:FORM_WORDS]
    result = kinds.index("IdResult") if "IdResult" in kinds else 0
    fields = [
        "{" + ", ".join("OperandKind::" + kind for kind in kinds) + "}",
        form.least << 16 | opcode,
        0xFFFFFFFF if result else 0,
        len(kinds) - form.least + 1,
        result,
        result + 1,
        "Catch::" + form.catch,
        form.catch_word,
        "OperandKind::" + kinds[form.catch_word],
    ]
    return "{" + ", ".join(map(str, fields)) + "}"


def rows(grammar: Grammar) -> list[str]:
    enumerations = {
        kind.name: any(entry.operands for entry in kind.entries)
        for kind in grammar.kinds
        if kind.category in ("ValueEnum", "BitEnum")
    }
    forms = {entry.value: _form(entry, enumerations) for entry in grammar.core.entries}
    return [_row(opcode, forms.get(opcode)) for opcode in range(FORM_COUNT)]


def _simple(kind: Family, entry: Entry) -> int:
    has_literals = all(each.kind == LITERAL and not each.quantifier for each in entry.operands)
    if not has_literals or (entry.first_version, entry.last_version) != (0, NO_VERSION):
        return 0
    words = 1 + len(entry.operands)
    # A capability's own list is of those that it implies.
    if not entry.capabilities or kind.name == "Capability":
        return words
    return words | SIMPLE_NEEDS_SHADER if entry.capabilities in (["Shader"], ["Matrix"]) else 0


def simple_enumerants(grammar: Grammar) -> list[str]:
    rows = []
    for kind in grammar.kinds:
        known = {entry.value: _simple(kind, entry) for entry in kind.entries}
        rows.append("{" + ", ".join(str(known.get(n, 0)) for n in range(SIMPLE_VALUES)) + "}")
    return rows
