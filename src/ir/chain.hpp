// One cursor for all eight access chains: typed or untyped, in bounds or not, and with or without
// an element, which steps the base as a pointer into an array.
#pragma once

#include "ir/ops.hpp"

namespace spur::ir {

class Chain : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) {
    return AccessChain::matches(op) || is_untyped(op) || has_element(op);
  }

  bool is_untyped() const { return is_untyped(op()); }
  bool has_element() const { return has_element(op()); }

  Inst base() const { return operand(is_untyped() ? 1 : 0); }
  // Only if has_element().
  Inst element() const { return operand(first_index() - 1); }
  // The operands from here on are the indexes. The element is not one of them.
  uint32_t first_index() const { return 1 + (is_untyped() ? 1 : 0) + (has_element() ? 1 : 0); }
  uint32_t index_count() const { return operand_count() - first_index(); }
  Inst index(uint32_t level) const { return operand(first_index() + level); }

  // What the first `levels` indexes lead to; null if they do not fit the type.
  Type type_at(uint32_t levels) const {
    Type reached = is_untyped() ? Type(operand(0)) : base().type().pointee();
    for (uint32_t level = 0; level < levels; ++level)
      reached = reached.element(index_value(index(level)).value_or(0));
    return reached;
  }

 private:
  static bool is_untyped(Op op) {
    return one_of(op, Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
                  Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR);
  }
  static bool has_element(Op op) {
    return one_of(op, Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedPtrAccessChainKHR,
                  Op::UntypedInBoundsPtrAccessChainKHR);
  }
};

}  // namespace spur::ir
