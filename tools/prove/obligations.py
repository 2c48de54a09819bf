"""Turns a rule into questions for the solver. A solution to one is a counterexample."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import arithmetic
import matrices
from operations import MEANINGS, Sort
from rules import Freedom, Node, Rule

FINITE = Freedom.NO_NAN | Freedom.NO_INF | Freedom.NO_SIGNED_ZERO


class Obligation(NamedTuple):
    setting: str  # As in "32 bits".
    is_narrowest: bool
    premises: str  # Commands that say when the rule applies. They must have a solution.
    failure: str  # The condition under which it is wrong.
    variables: list[str]
    weaker_premises: str | None = None  # A proof from these is quicker, if there is one.


@dataclass
class Side:
    """What makes one side of a rule undefined."""

    undefined: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)


def either(conditions: list[str]) -> str:
    return f"(or false {' '.join(conditions)})"


def sort_of(rule: Rule) -> Sort:
    if rule.before.name != "Select":
        return MEANINGS[rule.before.name].gives
    # A selection becomes logic only if it is between Booleans.
    return "Integer" if rule.after.name == "Select" else "Boolean"


class Encoder:
    def __init__(self, rule: Rule, prelude: str, is_ieee: bool) -> None:
        self.rule = rule
        self.is_ieee = is_ieee
        self.commands = ["(define-sort Boolean () Bool)", prelude]
        self.variables: list[str] = []
        self.matched = Side()

    def obligation(self, setting: str, is_narrowest: bool) -> Obligation:
        rule, sort, replacement = self.rule, sort_of(self.rule), Side()
        before = self.term(rule.before, sort, self.matched)
        after = self.term(rule.after, sort, replacement)
        if rule.guard:
            self.assume(self.computed(rule.guard, "Boolean"))
        self.assume(f"(not {either(self.matched.forbidden)})")
        same = f"(= {before} {after})"
        if sort == "Float" and Freedom.NO_SIGNED_ZERO in rule.needs:
            same = f"(or {same} (equal {before} {after}))"
        worse = either([*replacement.undefined, f"(not {same})"])
        loses_value = f"(and (not {either(self.matched.undefined)}) {worse})"
        failure = either([*replacement.forbidden, loses_value])
        return Obligation(setting, is_narrowest, "\n".join(self.commands), failure, self.variables)

    def assume(self, condition: str) -> None:
        self.commands.append(f"(assert {condition})")

    def variable(self, name: str, sort: Sort) -> str:
        if name not in self.variables:
            self.variables.append(name)
            self.commands.append(f"(declare-const {name} {sort})")
        return name

    def leaf(self, name: str, sort: Sort, side: Side) -> str:
        if not re.fullmatch(r"-?\d+", name):
            return name if name == "width" else self.variable(name, sort)
        if sort == "Boolean":
            return "false" if name == "0" else "true"
        if sort == "Integer":
            return f"(integer {name})"
        if name == "0" and self.is_ieee and side is self.matched:
            # It matches either zero.
            zero = self.variable(f"zero{len(self.variables)}", sort)
            self.assume(f"(fp.isZero {zero})")
            return f"(ite (fp.isNegative {zero}) (negate (float 0.0)) (float 0.0))"
        return f"(float {name}.0)"

    def computed(self, node: Node, sort: Sort) -> str:
        """The optimizer computes it, and gives up unless the result is defined and finite."""
        side = Side()
        value = self.operation(node, sort, side, is_run=False)
        self.assume(f"(not {either(side.undefined + side.forbidden)})")
        if sort == "Float":
            self.assume(f"(not (or (is-nan {value}) (is-infinite {value})))")
        return value

    def term(self, node: Node, sort: Sort, side: Side) -> str:
        if node.operands and node.is_constant() and side is not self.matched:
            return self.computed(node, sort)
        return self.operation(node, sort, side, is_run=True)

    def operation(self, node: Node, sort: Sort, side: Side, is_run: bool) -> str:
        def operand(each: Node, wanted: Sort) -> str:
            if not is_run:
                return self.operation(each, wanted, side, is_run)
            return self.seen(self.term(each, wanted, side), wanted, side)

        if not node.operands:
            return self.leaf(node.name, sort, side)
        if node.name == "Select":
            condition, first, second = node.operands
            test = operand(condition, "Boolean")
            return f"(ite {test} {operand(first, sort)} {operand(second, sort)})"
        meaning = MEANINGS[node.name]
        operands = [operand(each, meaning.takes) for each in node.operands]
        side.undefined.append(meaning.undefined_if.format(*operands))
        side.forbidden.append(meaning.forbidden_if.format(*operands))
        value = meaning.value.format(*operands)
        return self.seen(value, meaning.gives, side) if is_run else value

    def seen(self, value: str, sort: Sort, side: Side) -> str:
        """An operand or a result, as a device sees it."""
        if sort != "Float":
            return value
        for freedom, test in ((Freedom.NO_NAN, "is-nan"), (Freedom.NO_INF, "is-infinite")):
            if side is self.matched and freedom in self.rule.needs:
                self.assume(f"(not ({test} {value}))")
        return f"(flush {value})"


def may_use_reals(rule: Rule) -> bool:
    """Whether the freedoms that it names leave nothing to keep but the real value."""
    names = rule.before.names() | rule.after.names()
    rounding = Freedom.APPROXIMATE if "Pow" in names else Freedom.REASSOCIATE
    needed = FINITE | rounding | (Freedom.RECIPROCAL if "FDiv" in names else 0)
    return rule.needs & needed == needed


def float_obligation(rule: Rule, width: int, rounding: str, flushes: bool) -> Obligation:
    setting = f"{width} bits, {rounding}{', flushing' if flushes else ''}"
    exact, abstract = (
        Encoder(rule, prelude, is_ieee=True).obligation(setting, width == 8)
        for prelude in (arithmetic.floats(width, rounding, flushes, it) for it in (False, True))
    )
    return exact._replace(weaker_premises=abstract.premises)


def obligations_of(rule: Rule) -> Iterator[Obligation]:
    names = rule.before.names()
    sorts = {MEANINGS[name].takes for name in names & MEANINGS.keys()}
    if "Transpose" in names:
        for size in (2, 3, 4):
            premises, failure = matrices.encode(rule, size)
            yield Obligation(f"{size} by {size}", size == 2, premises, failure, [])
    elif "Float" not in sorts:
        for width in (8, 16, 32, 64) if "Integer" in sorts | {sort_of(rule)} else (8,):
            encoder = Encoder(rule, arithmetic.integers(width), is_ieee=False)
            yield encoder.obligation(f"{width} bits", width == 8)
    elif may_use_reals(rule):
        yield Encoder(rule, arithmetic.REALS, is_ieee=False).obligation("the reals", True)
    else:
        for width in arithmetic.FLOAT_FORMATS:
            for rounding in ("RNE", "RTZ"):
                for flushes in (False,) if Freedom.NO_FLUSH in rule.needs else (False, True):
                    yield float_obligation(rule, width, rounding, flushes)
