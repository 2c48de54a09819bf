// The evaluator for one lane of an operation.
#pragma once

#include <span>
#include <utility>

#include "grammar/enums.hpp"
#include "semantics/operations/float_mode.hpp"
#include "semantics/operations/outcome.hpp"

namespace spur {

// An integer, an IEEE float or a Boolean, zero-extended. The opcode says which; a Boolean is one
// bit wide.
struct Lane {
  uint64_t bits;
  uint32_t width;
};

// One lane of an integer or Boolean operation on operands of `width` bits, zero-extended. A unary
// one ignores `right`.
Outcome<uint64_t> evaluate_integer(Op op, uint32_t width, uint64_t left, uint64_t right);

// The same for any number of operands, and for conversions between integers.
Outcome<uint64_t> evaluate_integer_lane(Op op, uint32_t result_width,
                                        std::span<const Lane> operands);
// The same for operations that take or give floats.
Outcome<uint64_t> evaluate_float_lane(Op op, uint32_t result_width, std::span<const Lane> operands,
                                      FloatMode mode);

// Parts of that, on decoded operands: a test, and whether a function's result is undefined.
Outcome<uint64_t> compare_floats(Op op, double x, double y);
bool is_outside_domain(Op op, double x, double y, double z);

// The low and the high half of the result of OpIAddCarry and its like.
std::pair<uint64_t, uint64_t> evaluate_extended(Op op, uint32_t width, uint64_t x, uint64_t y);

// Either kind. There is at least one operand.
inline Outcome<uint64_t> evaluate_lane(Op op, uint32_t result_width, std::span<const Lane> operands,
                                       FloatMode mode) {
  const Outcome<uint64_t> bits = evaluate_integer_lane(op, result_width, operands);
  return bits.kind() != kNotModelled ? bits : evaluate_float_lane(op, result_width, operands, mode);
}

}  // namespace spur
