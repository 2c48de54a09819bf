"""What each operation means for one lane, in SMT-LIB, as its specification says.

It is written apart from the optimizer's evaluator, so that the two do not share a mistake.
In the templates, {0}, {1} and {2} are the operands.
"""

from typing import Literal, NamedTuple

Sort = Literal["Boolean", "Integer", "Float"]


class Meaning(NamedTuple):
    takes: Sort
    gives: Sort
    value: str
    undefined_if: str = "false"  # The result is an undefined value.
    forbidden_if: str = "false"  # The behaviour is undefined.


def table(takes: Sort, gives: Sort, **rows: str | tuple[str, ...]) -> dict[str, Meaning]:
    return {
        name: Meaning(takes, gives, *([row] if isinstance(row, str) else row))
        for name, row in rows.items()
    }


def smaller(less: str, first: str = "{0}", second: str = "{1}") -> str:
    return f"(ite ({less} {second} {first}) {second} {first})"


def larger(less: str, first: str = "{0}", second: str = "{1}") -> str:
    return f"(ite ({less} {first} {second}) {second} {first})"


def clamped(less: str) -> str:
    return smaller(less, larger(less), "{2}")


BY_ZERO = "(= {1} zero)"
SIGNED_TRAP = "(or (= {1} zero) (and (= {0} lowest) (= {1} (bvnot zero))))"
TOO_FAR = "(bvuge {1} width)"
HAS_NAN = "(or (is-nan {0}) (is-nan {1}))"

ORDERS = {
    "Equal": "(equal {0} {1})",
    "NotEqual": "(or (less {0} {1}) (less {1} {0}))",
    "LessThan": "(less {0} {1})",
    "GreaterThan": "(less {1} {0})",
    "LessThanEqual": "(or (less {0} {1}) (equal {0} {1}))",
    "GreaterThanEqual": "(or (less {1} {0}) (equal {0} {1}))",
}

MEANINGS = {
    **table(
        "Boolean",
        "Boolean",
        LogicalNot="(not {0})",
        LogicalAnd="(and {0} {1})",
        LogicalOr="(or {0} {1})",
        LogicalEqual="(= {0} {1})",
        LogicalNotEqual="(xor {0} {1})",
    ),
    **table(
        "Integer",
        "Integer",
        IAdd="(bvadd {0} {1})",
        ISub="(bvsub {0} {1})",
        IMul="(bvmul {0} {1})",
        SNegate="(bvneg {0})",
        UDiv=("(bvudiv {0} {1})", "false", BY_ZERO),
        UMod=("(bvurem {0} {1})", "false", BY_ZERO),
        SDiv=("(bvsdiv {0} {1})", "false", SIGNED_TRAP),
        SRem=("(bvsrem {0} {1})", "false", SIGNED_TRAP),
        SMod=("(bvsmod {0} {1})", "false", SIGNED_TRAP),
        Not="(bvnot {0})",
        BitwiseAnd="(bvand {0} {1})",
        BitwiseOr="(bvor {0} {1})",
        BitwiseXor="(bvxor {0} {1})",
        BitReverse="(reverse {0})",
        ShiftLeftLogical=("(bvshl {0} {1})", TOO_FAR),
        ShiftRightLogical=("(bvlshr {0} {1})", TOO_FAR),
        ShiftRightArithmetic=("(bvashr {0} {1})", TOO_FAR),
        SAbs="(ite (bvslt {0} zero) (bvneg {0}) {0})",
        UMin=smaller("bvult"),
        SMin=smaller("bvslt"),
        UMax=larger("bvult"),
        SMax=larger("bvslt"),
        UClamp=(clamped("bvult"), "(bvugt {1} {2})"),
        SClamp=(clamped("bvslt"), "(bvsgt {1} {2})"),
    ),
    **table(
        "Integer",
        "Boolean",
        IEqual="(= {0} {1})",
        INotEqual="(distinct {0} {1})",
        ULessThan="(bvult {0} {1})",
        ULessThanEqual="(bvule {0} {1})",
        UGreaterThan="(bvugt {0} {1})",
        UGreaterThanEqual="(bvuge {0} {1})",
        SLessThan="(bvslt {0} {1})",
        SLessThanEqual="(bvsle {0} {1})",
        SGreaterThan="(bvsgt {0} {1})",
        SGreaterThanEqual="(bvsge {0} {1})",
    ),
    # The functions that these use are defined by the arithmetic in which a rule is proved.
    **table(
        "Float",
        "Float",
        FAdd="(add {0} {1})",
        FSub="(add {0} (negate {1}))",
        FMul="(multiply {0} {1})",
        VectorTimesScalar="(multiply {0} {1})",
        MatrixTimesScalar="(multiply {0} {1})",
        FDiv=("(divide {0} {1})", "(cannot-divide {1})"),
        FNegate="(negate {0})",
        FAbs="(magnitude {0})",
        Floor="(round-down {0})",
        Ceil="(negate (round-down (negate {0})))",
        Trunc="(round-inward {0})",
        FMin=(smaller("less"), HAS_NAN),
        FMax=(larger("less"), HAS_NAN),
        FClamp=(clamped("less"), f"(or {HAS_NAN} (is-nan {{2}}) (less {{2}} {{1}}))"),
        FMix="(add (multiply {0} (add one (negate {2}))) (multiply {1} {2}))",
        Fma="(multiply-add {0} {1} {2})",
        Pow=("(^ {0} {1})", "(< {0} 0)"),
    ),
    **table("Float", "Boolean", **{f"FOrd{name}": test for name, test in ORDERS.items()}),
    **table(
        "Float",
        "Boolean",
        **{f"FUnord{name}": f"(or {HAS_NAN} {test})" for name, test in ORDERS.items()},
    ),
}
