// Identities of integers, which wrap around.
#pragma once

#include "fold/rules/operators.hpp"

namespace spur::fold::rules {

inline constexpr Rule kIntegerArithmetic[] = {
    {iadd(x, 0), x},
    {iadd(isub(x, y), y), x},
    {iadd(x, ineg(y)), isub(x, y)},
    {iadd(inot(x), 1), ineg(x)},
    {iadd(iadd(x, c1), iadd(y, c2)), iadd(iadd(x, y), iadd(c1, c2))},
    {iadd(iadd(x, c1), c2), iadd(x, iadd(c1, c2))},
    {iadd(isub(x, c1), c2), iadd(x, isub(c2, c1))},
    {iadd(isub(c1, x), c2), isub(iadd(c1, c2), x)},
    {iadd(imul(x, y), imul(x, z)), imul(x, iadd(y, z))},

    {isub(x, 0), x},
    {isub(x, x), 0},
    {isub(0, x), ineg(x)},
    {isub(iadd(x, y), y), x},
    {isub(x, isub(x, y)), y},
    {isub(x, iadd(x, y)), ineg(y)},
    {isub(isub(x, y), x), ineg(y)},
    {isub(x, ineg(y)), iadd(x, y)},
    {isub(ineg(x), c1), isub(ineg(c1), x)},
    {isub(iadd(x, c1), c2), iadd(x, isub(c1, c2))},
    {isub(isub(x, c1), c2), isub(x, iadd(c1, c2))},
    {isub(isub(c1, x), c2), isub(isub(c1, c2), x)},
    {isub(c2, iadd(x, c1)), isub(isub(c2, c1), x)},
    {isub(c2, isub(x, c1)), isub(iadd(c2, c1), x)},
    {isub(c2, isub(c1, x)), iadd(x, isub(c2, c1))},
    {isub(imul(x, y), imul(x, z)), imul(x, isub(y, z))},

    {imul(x, 0), 0},
    {imul(x, 1), x},
    {imul(x, -1), ineg(x)},
    {imul(ineg(x), ineg(y)), imul(x, y)},
    {imul(ineg(x), c1), imul(x, ineg(c1))},
    {imul(imul(x, c1), c2), imul(x, imul(c1, c2))},

    {ineg(ineg(x)), x},
    {ineg(isub(x, y)), isub(y, x)},
    {ineg(imul(x, c1)), imul(x, ineg(c1))},
    {ineg(iadd(x, c1)), isub(ineg(c1), x)},

    // Negations do not cancel in a division: the smallest integer is its own negative.
    {udiv(x, 1), x},
    {sdiv(x, 1), x},
    {sdiv(x, -1), ineg(x)},
    {umod(x, 1), 0},
    {srem(x, 1), 0},
    {smod(x, 1), 0},
    // A divisor of zero is undefined behaviour.
    {udiv(x, x), 1},
    {sdiv(x, x), 1},
    {umod(x, x), 0},
    {srem(x, x), 0},
    {smod(x, x), 0},
    {umod(umod(x, y), y), umod(x, y)},

    {sabs(sabs(x)), sabs(x)},
    {sabs(ineg(x)), sabs(x)},
    {umin(x, x), x},
    {umax(x, x), x},
    {smin(x, x), x},
    {smax(x, x), x},
    {umin(x, 0), 0},
    {umax(x, 0), x},
    {umin(umin(x, c1), c2), umin(x, umin(c1, c2))},
    {umax(umax(x, c1), c2), umax(x, umax(c1, c2))},
    {smin(smin(x, c1), c2), smin(x, smin(c1, c2))},
    {smax(smax(x, c1), c2), smax(x, smax(c1, c2))},
    {umin(umax(x, c1), c2), uclamp(x, c1, c2), Freedom::None, ule(c1, c2)},
    {umax(umin(x, c2), c1), uclamp(x, c1, c2), Freedom::None, ule(c1, c2)},
    {smin(smax(x, c1), c2), sclamp(x, c1, c2), Freedom::None, sle(c1, c2)},
    {smax(smin(x, c2), c1), sclamp(x, c1, c2), Freedom::None, sle(c1, c2)},
};

// A larger shift is undefined already, so the sum cannot wrap.
inline constexpr Pattern kShiftsFit = ult(iadd(c1, c2), lane_width);

inline constexpr Rule kBitwise[] = {
    {inot(inot(x)), x},
    {reverse(reverse(x)), x},

    {iand(x, 0), 0},
    {iand(x, -1), x},
    {iand(x, x), x},
    {iand(x, inot(x)), 0},
    {iand(x, ior(x, y)), x},
    {iand(iand(x, y), y), iand(x, y)},
    {iand(iand(x, c1), c2), iand(x, iand(c1, c2))},
    {iand(ior(x, c1), c2), iand(x, c2), Freedom::None, ieq(iand(c1, c2), 0)},
    {iand(shr(x, c1), c2), shr(x, c1), Freedom::None, ieq(c2, shr(-1, c1))},
    {iand(shl(x, c1), c2), 0, Freedom::None, ieq(shr(c2, c1), 0)},

    {ior(x, 0), x},
    {ior(x, -1), -1},
    {ior(x, x), x},
    {ior(x, inot(x)), -1},
    {ior(x, iand(x, y)), x},
    {ior(ior(x, y), y), ior(x, y)},
    {ior(ior(x, c1), c2), ior(x, ior(c1, c2))},

    {ixor(x, 0), x},
    {ixor(x, -1), inot(x)},
    {ixor(x, x), 0},
    {ixor(ixor(x, y), y), x},
    {ixor(ixor(x, c1), c2), ixor(x, ixor(c1, c2))},

    {shl(x, 0), x},
    {shr(x, 0), x},
    {sar(x, 0), x},
    {shl(0, x), 0},
    {shr(0, x), 0},
    {sar(0, x), 0},
    {shl(shl(x, c1), c2), shl(x, iadd(c1, c2)), Freedom::None, kShiftsFit},
    {shr(shr(x, c1), c2), shr(x, iadd(c1, c2)), Freedom::None, kShiftsFit},
    {sar(sar(x, c1), c2), sar(x, iadd(c1, c2)), Freedom::None, kShiftsFit},
};

}  // namespace spur::fold::rules
