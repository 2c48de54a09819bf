#include "execute/specialized_sizes.hpp"

#include <algorithm>

namespace spur::execute {
namespace {

bool pairs_its_numbers(const Instruction& inst) {
  if (one_of(inst.set, ExtSet::Glsl, ExtSet::OpenCl)) return true;
  return !one_of(inst.op, Op::Bitcast, Op::CooperativeMatrixReduceNV) &&
         one_of(grammar::find(inst.op)->op_class, OpClass::Arithmetic, OpClass::Bit,
                OpClass::RelationalAndLogical, OpClass::Conversion);
}

// The second part of a split number is a member of the result, or behind a pointer.
const Type& numbers_of(const Type& type) {
  if (type.is_struct() && type.count != 0) return type.part(type.count - 1);
  return type.is_pointer() && type.element ? *type.element : type;
}

bool have_one_size(const Instruction& inst) {
  Vec<const Type*> types = {&numbers_of(*inst.type)};
  for (const Operand& operand : inst.operands) types.push_back(&numbers_of(*operand.type));
  const auto sized = std::ranges::find_if(types, &Type::has_specialized_size);
  return sized == types.end() || std::ranges::all_of(types, [&](const Type* type) {
           return !type->is_composite() || type->cells == (*sized)->cells;
         });
}

bool can_multiply(const Instruction& inst) {
  const auto columns = [](const Type& matrix) { return matrix.cells / matrix.rows; };
  const Type& left = *inst.operands[0].type;
  const Type& right = *inst.operands[1].type;
  const Type& sum = *inst.operands[2].type;
  return columns(left) == right.rows && left.rows == sum.rows && columns(right) == columns(sum) &&
         inst.type->rows == sum.rows && inst.type->cells == sum.cells;
}

}  // namespace

void require_matching_sizes(const Instruction& inst) {
  const bool fits = one_of(inst.op, Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddNV)
                        ? can_multiply(inst)
                        : !pairs_its_numbers(inst) || have_one_size(inst);
  if (!fits) unsupported("operands whose specialized sizes do not fit each other");
}

}  // namespace spur::execute
