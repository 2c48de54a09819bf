// Elementary functions from correctly rounded operations alone, so that every host gives the same
// bits. They are accurate enough for results of up to 32 bits.
#pragma once

#include "grammar/enums.hpp"

namespace spur {

// `op` is one of GlslRadians to GlslLog2, and only Atan2 and Pow take `y`. The arguments are
// finite. NaN if the result is undefined or the argument too large to be meaningful.
double evaluate_elementary(Op op, double x, double y);

}  // namespace spur
