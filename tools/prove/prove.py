#!/usr/bin/env python3
"""Proves the peephole rules on standard input with Z3. docs/checking.md says what is proved."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from obligations import obligations_of
from rules import Rule, parse_rule

# The solver's own measure of work, which gives the same verdicts on a busy machine.
EFFORT = 15_000_000
LEAST_SHARE_PROVED = 0.95


def solve(premises: str, goal: str, variables: Sequence[str] = ()) -> tuple[str, str]:
    """Z3's answer, and the values that it found."""
    script = f"{premises}\n(assert {goal})\n(check-sat)\n"
    if variables:
        script += f"(get-value ({' '.join(variables)}))"
    command = ["z3", "-in", f"rlimit={EFFORT}", "rewriter.som=true"]
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=False)
    answer, _, values = done.stdout.partition("\n")
    return answer, " ".join(values.split())


def fault_of(rule: Rule, is_listed: bool) -> str | None:
    try:
        obligations = [each for each in obligations_of(rule) if each.is_narrowest or not is_listed]
    except KeyError as operation:
        return f"no proof: operations.py does not give the meaning of {operation}"
    if solve(obligations[0].premises, "true")[0] == "unsat":
        return "it never applies"
    for obligation in obligations:
        weaker = obligation.weaker_premises
        if weaker and solve(weaker, obligation.failure)[0] == "unsat":
            continue
        answer, values = solve(obligation.premises, obligation.failure, obligation.variables)
        if answer == "sat":
            return f"counterexample at {obligation.setting}: {values}"
        if answer != "unsat":
            return f"no proof at {obligation.setting}: {answer}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unproved", type=Path, help="the rules to try at one width only")
    path = parser.parse_args().unproved
    lines = path.read_text(encoding="utf-8").splitlines() if path else []
    listed = {line for line in lines if line and not line.startswith("#")}
    rules = [parse_rule(line) for line in sys.stdin]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda rule: (rule.name, fault_of(rule, rule.name in listed)), rules)
        faults = {name: fault for name, fault in found if fault}
    names = {rule.name for rule in rules}
    faults |= dict.fromkeys(sorted(listed - names), "it is listed, but there is no such rule")
    for name, fault in faults.items():
        print(f"{name}: {fault}")
    proved = len(names - listed - faults.keys())
    print(
        f"{proved} of {len(rules)} rules proved, "
        f"{len(listed - faults.keys())} checked at their narrowest width, {len(faults)} failed"
    )
    return 1 if faults or not rules or proved < LEAST_SHARE_PROVED * len(rules) else 0


if __name__ == "__main__":
    sys.exit(main())
