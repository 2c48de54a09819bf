// For the interpreter, which must go on where the evaluator declines because devices may differ.
#pragma once

#include "grammar/enums.hpp"
#include "semantics/operations/outcome.hpp"

namespace spur {

// One result that a device may give for a lane of a float operation: that of IEEE 754 and the C
// library, before it is rounded to the result's width. A comparison gives 0 or 1. The last bits may
// depend on the host.
Outcome<double> typical_result(Op op, double x, double y, double z);

// Whether an integer operation on operands of `width` bits leaves that range.
bool wraps_around(Op op, uint32_t width, uint64_t left, uint64_t right, bool is_signed);

}  // namespace spur
