// Identities of comparisons, logic and selection.
#pragma once

#include "fold/rules/operators.hpp"

namespace spur::fold::rules {

constexpr Rule negation(Operator test, Operator opposite) {
  return {lnot(test(x, y)), opposite(x, y)};
}

inline constexpr Rule kLogical[] = {
    {lnot(lnot(x)), x},
    negation(leq, lne),
    negation(lne, leq),
    negation(ieq, ine),
    negation(ine, ieq),
    negation(ult, uge),
    negation(ule, ugt),
    negation(ugt, ule),
    negation(uge, ult),
    negation(slt, sge),
    negation(sle, sgt),
    negation(sgt, sle),
    negation(sge, slt),
    // The opposite of an ordered comparison holds for NaN.
    negation(feq, unord_ne),
    negation(fne, unord_eq),
    negation(flt, unord_ge),
    negation(fle, unord_gt),
    negation(fgt, unord_le),
    negation(fge, unord_lt),
    negation(unord_eq, fne),
    negation(unord_ne, feq),
    negation(unord_lt, fge),
    negation(unord_le, fgt),
    negation(unord_gt, fle),
    negation(unord_ge, flt),

    {land(x, true), x},
    {land(x, false), false},
    {land(x, x), x},
    {land(x, lnot(x)), false},
    {land(x, lor(x, y)), x},
    {land(land(x, y), y), land(x, y)},
    {land(lnot(x), lnot(y)), lnot(lor(x, y))},

    {lor(x, false), x},
    {lor(x, true), true},
    {lor(x, x), x},
    {lor(x, lnot(x)), true},
    {lor(x, land(x, y)), x},
    {lor(lor(x, y), y), lor(x, y)},
    {lor(lnot(x), lnot(y)), lnot(land(x, y))},

    {leq(x, true), x},
    {leq(x, false), lnot(x)},
    {leq(x, x), true},
    {lne(x, false), x},
    {lne(x, true), lnot(x)},
    {lne(x, x), false},
};

inline constexpr Rule kComparisons[] = {
    {ieq(x, x), true},
    {ieq(isub(x, y), 0), ieq(x, y)},
    {ieq(ixor(x, y), 0), ieq(x, y)},
    {ieq(iadd(x, c1), c2), ieq(x, isub(c2, c1))},

    {ine(x, x), false},
    {ine(isub(x, y), 0), ine(x, y)},
    {ine(ixor(x, y), 0), ine(x, y)},
    {ine(iadd(x, c1), c2), ine(x, isub(c2, c1))},

    {ult(x, x), false},
    {ult(x, 0), false},
    {ule(x, x), true},
    {ule(0, x), true},
    {ugt(x, x), false},
    {ugt(0, x), false},
    {uge(x, x), true},
    {uge(x, 0), true},
    {slt(x, x), false},
    {sle(x, x), true},
    {sgt(x, x), false},
    {sge(x, x), true},
};

// Those that hold for every type, and not just for numbers, are in fold_select().
inline constexpr Rule kSelections[] = {
    {select(x, true, y), lor(x, y)},
    {select(x, x, y), lor(x, y)},
    {select(x, y, false), land(x, y)},
    {select(x, y, x), land(x, y)},
    {select(x, false, true), lnot(x)},
    {select(lnot(x), y, z), select(x, z, y)},
    {select(x, select(x, y, z), z), select(x, y, z)},
    {select(x, y, select(x, y, z)), select(x, y, z)},
};

}  // namespace spur::fold::rules
