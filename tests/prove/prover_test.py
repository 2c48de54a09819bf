"""The prover must fail on a rule that is wrong in any way."""

import subprocess
import sys
import unittest
from pathlib import Path

PROVER = Path(__file__).resolve().parents[2] / "tools/prove/prove.py"
NO_SIGNED_ZERO, REASSOCIATE, NO_FLUSH = 4, 32, 64
FINITE = 1 + 2 + NO_SIGNED_ZERO + NO_FLUSH


def prove(rule, needs=0, guard=""):
    line = f"{rule}; {needs}; {guard}\n"
    return subprocess.run(
        [sys.executable, "-B", PROVER], input=line, capture_output=True, text=True
    )


class Prover(unittest.TestCase):
    def assert_refused(self, run, reason="counterexample"):
        self.assertEqual(run.returncode, 1, run.stdout + run.stderr)
        self.assertIn(reason, run.stdout)
        self.assertRegex(run.stdout.splitlines()[-1], "^0 of 1 rules proved.* 1 failed$")

    def test_a_right_rule_is_proved(self):
        run = prove("ISub(IAdd(x, y), y) -> x")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertRegex(run.stdout, "^1 of 1 rules proved")

    def test_a_rule_that_fails_for_one_value(self):
        self.assert_refused(prove("SLessThan(x, IAdd(x, 1)) -> 1"), "#x7f")

    def test_a_rule_that_holds_only_for_narrow_numbers(self):
        self.assert_refused(prove("IMul(x, 256) -> 0"), "counterexample at 16 bits")

    def test_new_undefined_behaviour(self):
        self.assert_refused(prove("SNegate(x) -> SDiv(x, -1)"))

    def test_a_new_undefined_value(self):
        twice = "ShiftLeftLogical(ShiftLeftLogical(x, c1), c2)"
        self.assert_refused(prove(f"{twice} -> ShiftLeftLogical(x, IAdd(c1, c2))"))

    def test_each_freedom_must_be_named(self):
        self.assert_refused(prove("FAdd(x, 0) -> x", NO_FLUSH))
        self.assert_refused(prove("FAdd(x, 0) -> x", NO_SIGNED_ZERO))
        self.assert_refused(prove("FSub(x, x) -> 0", NO_SIGNED_ZERO + NO_FLUSH))
        self.assert_refused(prove("FSub(FAdd(x, y), y) -> x", FINITE))
        self.assert_refused(prove("FMul(FDiv(x, y), y) -> x", FINITE + REASSOCIATE))
        self.assert_refused(prove("MatrixTimesVector(Transpose(x), y) -> VectorTimesMatrix(y, x)"))

    def test_a_rule_that_is_wrong_over_the_reals(self):
        self.assert_refused(prove("FSub(x, FSub(y, x)) -> y", FINITE + REASSOCIATE), "the reals")

    def test_a_guard_that_never_holds(self):
        self.assert_refused(prove("IAdd(x, c1) -> x", guard="ULessThan(c1, 0)"), "never applies")

    def test_an_unknown_operation(self):
        self.assert_refused(prove("BitCount(0) -> 0"), "no proof")


if __name__ == "__main__":
    unittest.main()
