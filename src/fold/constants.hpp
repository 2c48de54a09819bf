// Between the module's constants and the evaluator's numbers.
#pragma once

#include "fold/freedoms.hpp"
#include "ir/ops.hpp"
#include "semantics/operations/numbers.hpp"

namespace spur::fold {

// Rules leave wider composites alone, or a chain of edits to one would take quadratic time.
inline constexpr uint32_t kMaxElements = 64;

// Empty unless the evaluator can hold values of the type.
std::optional<Shape> shape_of(ir::Type type);
// False unless `value` is such a constant, with every lane defined.
bool read_numbers(ir::Inst value, Numbers& numbers);
inline std::optional<Numbers> numbers_of(ir::Inst value) {
  Numbers numbers;
  return read_numbers(value, numbers) ? std::optional(numbers) : std::nullopt;
}
// The bits of a scalar constant, or of a vector constant whose lanes are all equal.
std::optional<uint64_t> splat_bits(ir::Inst value);

// Whether the module may hold constants, and OpUndef, of the type.
inline bool has_constants(ir::Type type) {
  return !type.has(ir::Trait::StorageOnly, ir::Trait::Opaque, ir::Trait::LogicalPointer);
}
// Null if the type has no constants or another shape.
ir::Inst make_constant(ir::Type type, const Numbers& numbers);

// See Folder::evaluate().
ir::Inst evaluate_constant(ir::Inst inst, std::span<const ir::Inst> arguments,
                           const FloatPolicy& policy);

}  // namespace spur::fold
