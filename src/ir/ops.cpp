#include "ir/ops.hpp"

#include "ir/module.hpp"

namespace spur::ir {

Inst Constant::element(uint32_t index) const {
  if (is(Op::ConstantComposite)) {
    // A cooperative matrix names one value for all of its elements.
    if (type().is(Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV)) index = 0;
    return index < operand_count() ? operand(index) : Inst();
  }
  if (is(Op::ConstantCompositeReplicateEXT)) return operand(0);
  const Type element_type = type().element(index);
  if (!is(Op::ConstantNull) || !element_type || element_type.has(Trait::StorageOnly)) return {};
  return module().zero(element_type);
}

void Terminator::negate(Inst opposite) const {
  OperandList swapped = {opposite, if_false(), if_true()};
  if (operand_count() == 5) swapped.append(OperandList{raw_operand(4), raw_operand(3)});
  set_operands(swapped);
}

Block Terminator::successor_for(uint64_t selector_bits) const {
  if (is_conditional()) return selector_bits != 0 ? if_true() : if_false();
  const uint64_t mask = low_bits(selector().type().width());
  uint64_t case_bits = 0;
  uint32_t case_words = 0;
  for (uint32_t i = 2; i < operand_count(); ++i) {
    if (is_id(i)) {
      if ((case_bits & mask) == selector_bits) return Block(operand(i));
      case_bits = case_words = 0;
    } else if (case_words < 2) {
      case_bits |= uint64_t{word(i)} << (32 * case_words++);
    }
  }
  return default_target();
}

}  // namespace spur::ir
