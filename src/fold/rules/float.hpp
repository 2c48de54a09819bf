// Identities of floats. Few of them hold without some freedom.
#pragma once

#include "fold/rules/operators.hpp"

namespace spur::fold::rules {

inline constexpr Freedom kDropsOperation = Freedom::NoFlush;
inline constexpr Freedom kDropsZero = Freedom::NoSignedZero | Freedom::NoFlush;
inline constexpr Freedom kFinite = Freedom::NoNaN | Freedom::NoInf | kDropsZero;
inline constexpr Freedom kRegroups = Freedom::Reassociate | Freedom::Contract | kFinite;
inline constexpr Freedom kRegroupsDivision = kRegroups | Freedom::Reciprocal;

// Shaders add a large constant and take it away again in order to round. Merging the two would be
// permitted, but never what was meant.
inline constexpr Pattern kSmallTerms = flt(fadd(fabs(c1), fabs(c2)), 1024);

inline constexpr Rule kFloatArithmetic[] = {
    {fadd(x, 0), x, kDropsZero},
    {fadd(x, fneg(y)), fsub(x, y)},
    {fadd(fadd(x, c1), c2), fadd(x, fadd(c1, c2)), kRegroups, kSmallTerms},
    {fadd(fsub(x, c1), c2), fadd(x, fsub(c2, c1)), kRegroups, kSmallTerms},
    {fadd(fsub(c1, x), c2), fsub(fadd(c1, c2), x), kRegroups, kSmallTerms},
    {fadd(fmul(x, y), fmul(x, z)), fmul(x, fadd(y, z)), kRegroups},
    {fadd(scale(y, x), scale(z, x)), scale(fadd(y, z), x), kRegroups},
    {fadd(scale(x, y), scale(x, z)), scale(x, fadd(y, z)), kRegroups},

    {fsub(x, 0), x, kDropsZero},
    {fsub(0, x), fneg(x), kDropsZero},
    {fsub(x, x), 0, kFinite},
    {fsub(x, fneg(y)), fadd(x, y)},
    {fsub(fneg(x), c1), fsub(fneg(c1), x)},
    {fsub(fadd(x, c1), c2), fadd(x, fsub(c1, c2)), kRegroups, kSmallTerms},
    {fsub(fsub(x, c1), c2), fsub(x, fadd(c1, c2)), kRegroups, kSmallTerms},
    {fsub(fsub(c1, x), c2), fsub(fsub(c1, c2), x), kRegroups, kSmallTerms},
    {fsub(c2, fadd(x, c1)), fsub(fsub(c2, c1), x), kRegroups, kSmallTerms},
    {fsub(c2, fsub(x, c1)), fsub(fadd(c2, c1), x), kRegroups, kSmallTerms},
    {fsub(c2, fsub(c1, x)), fadd(x, fsub(c2, c1)), kRegroups, kSmallTerms},
    {fsub(fmul(x, y), fmul(x, z)), fmul(x, fsub(y, z)), kRegroups},

    {fmul(x, 0), 0, kFinite},
    {fmul(x, 1), x, kDropsOperation},
    {fmul(x, -1), fneg(x), kDropsOperation},
    {fmul(fneg(x), fneg(y)), fmul(x, y)},
    {fmul(fneg(x), c1), fmul(x, fneg(c1))},
    {fmul(fmul(x, c1), c2), fmul(x, fmul(c1, c2)), kRegroups},
    {fmul(scale(x, c1), c2), fmul(x, scale(c2, c1)), kRegroups},
    {fmul(fdiv(x, c1), c2), fmul(x, fdiv(c2, c1)), kRegroupsDivision},
    {fmul(fdiv(c1, x), c2), fdiv(fmul(c1, c2), x), kRegroupsDivision},
    {fmul(x, fdiv(1, y)), fdiv(x, y), kRegroupsDivision},

    {scale(x, 0), 0, kFinite},
    {scale(0, x), 0, kFinite},
    {scale(x, 1), x, kDropsOperation},
    {scale(x, -1), fneg(x), kDropsOperation},
    {scale(fneg(x), c1), scale(x, fneg(c1))},
    {scale(scale(x, c1), c2), scale(x, fmul(c1, c2)), kRegroups},
    {scale(scale(c1, x), c2), scale(scale(c1, c2), x), kRegroups},
    {scale(fmul(x, c1), c2), fmul(x, scale(c1, c2)), kRegroups},
    // Scalars first: their product is one multiplication, and not one for each lane.
    {scale(scale(x, y), z), scale(x, fmul(y, z)), kRegroups},
    {scale(fmul(scale(x, y), z), w), scale(fmul(x, z), fmul(y, w)), kRegroups},
    {fmul(scale(x, y), scale(z, w)), scale(fmul(x, z), fmul(y, w)), kRegroups},

    {fdiv(x, 1), x, kDropsOperation},
    {fdiv(x, -1), fneg(x), kDropsOperation},
    {fdiv(0, x), 0, kFinite},
    {fdiv(fneg(x), fneg(y)), fdiv(x, y)},
    {fdiv(fneg(x), c1), fdiv(x, fneg(c1))},
    {fdiv(c1, fneg(x)), fdiv(fneg(c1), x)},
    {fdiv(fmul(x, c1), c2), fmul(x, fdiv(c1, c2)), kRegroupsDivision},
    {fdiv(fdiv(x, c1), c2), fdiv(x, fmul(c1, c2)), kRegroupsDivision},
    {fdiv(fdiv(c1, x), c2), fdiv(fdiv(c1, c2), x), kRegroupsDivision},
    {fdiv(c2, fmul(x, c1)), fdiv(fdiv(c2, c1), x), kRegroupsDivision},

    {fneg(fneg(x)), x, kDropsOperation},
    {fneg(fsub(x, y)), fsub(y, x), kDropsZero},
    {fneg(fadd(x, c1)), fsub(fneg(c1), x), kDropsZero},
    {fneg(fmul(x, c1)), fmul(x, fneg(c1)), kDropsOperation},
    {fneg(scale(x, c1)), scale(x, fneg(c1)), kDropsOperation},
    {fneg(fdiv(x, c1)), fdiv(x, fneg(c1)), kDropsOperation},
    {fneg(fdiv(c1, x)), fdiv(fneg(c1), x), kDropsOperation},
};

inline constexpr Rule kFloatFunctions[] = {
    {fabs(fabs(x)), fabs(x)},
    {fabs(fneg(x)), fabs(x), kDropsOperation},
    {floor(floor(x)), floor(x)},
    {ceil(ceil(x)), ceil(x)},
    {trunc(trunc(x)), trunc(x)},
    {trunc(floor(x)), floor(x)},

    {fmin(x, x), x, kDropsOperation},
    {fmax(x, x), x, kDropsOperation},
    {fmin(fmax(x, c1), c2), fclamp(x, c1, c2), kFinite, fle(c1, c2)},
    {fmax(fmin(x, c2), c1), fclamp(x, c1, c2), kFinite, fle(c1, c2)},
    {fclamp(fclamp(x, y, z), y, z), fclamp(x, y, z)},

    {mix(x, y, 0), x, kFinite},
    {mix(x, y, 1), y, kFinite},
    {mix(x, x, y), x, kRegroups},
    {mix(0, x, y), fmul(x, y), kRegroups},
    {pow(x, 1), x, kFinite | Freedom::Approximate},

    {fma(x, 0, y), y, kFinite},
    {fma(x, 1, y), fadd(x, y)},
    {fma(x, y, 0), fmul(x, y), kDropsZero},
};

inline constexpr Rule kMatrices[] = {
    {transpose(transpose(x)), x},
    {scale_matrix(scale_matrix(x, c1), c2), scale_matrix(x, fmul(c1, c2)), kRegroups},
    {scale_matrix(scale_matrix(x, y), z), scale_matrix(x, fmul(y, z)), kRegroups},
    // The sums have the same terms, but a device may add those of each form in another order.
    {matrix_times(transpose(x), y), times_matrix(y, x), Freedom::Reassociate},
    {times_matrix(x, transpose(y)), matrix_times(y, x), Freedom::Reassociate},
};

}  // namespace spur::fold::rules
