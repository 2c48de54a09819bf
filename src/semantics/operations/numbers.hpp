// The evaluator for whole scalars, vectors and matrices.
#pragma once

#include "semantics/operations/lanes.hpp"

namespace spur {

inline constexpr uint32_t kMaxLanes = 16;
inline constexpr uint32_t kMaxOperands = 4;

// A vector is one column. The pair that OpIAddCarry and its like give is two.
struct Shape {
  uint32_t width = 0;
  uint32_t rows = 1;
  uint32_t columns = 1;

  uint32_t count() const { return rows * columns; }
  bool operator==(const Shape&) const = default;
};

struct Numbers : Shape {
  uint64_t lanes[kMaxLanes] = {};  // Column after column.
};

// There are 1 to kMaxOperands operands. Where lanes differ, undefined behaviour in one prevails.
Outcome<Numbers> evaluate(Op op, Shape result, std::span<const Numbers> operands, FloatMode mode);

// The parts of evaluate() that mix lanes.
Outcome<Numbers> evaluate_packing(Op op, Shape result, const Numbers& operand, FloatMode mode);
Outcome<Numbers> evaluate_linear_algebra(Op op, Shape result, std::span<const Numbers> operands,
                                         FloatMode mode);

}  // namespace spur
