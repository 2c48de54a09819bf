// The evaluator for whole scalars, vectors and matrices. It knows nothing of the IR.
#pragma once

#include "fold/numbers/lanes.hpp"

namespace spur::fold {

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

// Empty if the result is undefined or not certain, or if `op` is not arithmetic. There are 1 to
// kMaxOperands operands.
std::optional<Numbers> evaluate(Op op, Shape result, std::span<const Numbers> operands,
                                FloatMode mode);

// The parts of evaluate() that mix lanes.
std::optional<Numbers> evaluate_packing(Op op, Shape result, const Numbers& operand,
                                        FloatMode mode);
std::optional<Numbers> evaluate_linear_algebra(Op op, Shape result,
                                               std::span<const Numbers> operands, FloatMode mode);

}  // namespace spur::fold
