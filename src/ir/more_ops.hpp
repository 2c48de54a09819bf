// Cursors for the less common instructions inside functions.
#pragma once

#include "ir/ops.hpp"

namespace spur::ir {

// A composite that is listed element by element, or as one element for all.
class Construct : public OpCursor<Op::CompositeConstruct, Op::CompositeConstructReplicateEXT,
                                  Op::ConstantComposite> {
 public:
  using OpCursor::OpCursor;
  Inst first() const { return operand(0); }
};

class DynamicLane : public OpCursor<Op::VectorExtractDynamic, Op::VectorInsertDynamic> {
 public:
  using OpCursor::OpCursor;
  Inst vector() const { return operand(0); }
  // Only of an insertion.
  Inst component() const { return operand(1); }
  Inst index() const { return operand(operand_count() - 1); }
};

// Any instruction that begins with the pointer that it accesses or derives another from. The
// caller knows the opcode.
class PointerUser : public Narrowed {
 public:
  using Narrowed::Narrowed;
  Inst pointer() const { return operand(0); }
};

class AnyMemoryCopy : public OpCursor<Op::CopyMemory, Op::CopyMemorySized> {
 public:
  using OpCursor::OpCursor;
  Inst target() const { return operand(0); }
  Inst source() const { return operand(1); }
  // Only of OpCopyMemorySized.
  Inst size() const { return operand(2); }
};

class ControlBarrier : public OpCursor<Op::ControlBarrier> {
 public:
  using OpCursor::OpCursor;
  Inst memory_scope() const { return operand(1); }
  void set_memory_scope(Inst scope) const { set_operand(1, scope); }
  Inst semantics() const { return operand(2); }
  void set_semantics(Inst semantics) const { set_operand(2, semantics); }
};

// A subgroup instruction. The caller knows the opcode.
class GroupInst : public Narrowed {
 public:
  using Narrowed::Narrowed;
  bool has_operation(GroupOperation operation) const {
    return operand_count() > 1 && !is_id(1) && word(1) == raw(operation);
  }
};

// Two tests, joined by "and" or by "or".
struct Junction {
  Inst first;
  Inst second;
};

// The tests that must both come out as `outcome` if `test` does. Where the second may be poison,
// they are joined by a select.
inline std::optional<Junction> junction_of(Inst test, bool outcome) {
  if (test.is(outcome ? Op::LogicalAnd : Op::LogicalOr))
    return Junction{Binary(test).left(), Binary(test).right()};
  const auto select = test.as<Select>();
  if (!select || !select.type().is_bool()) return std::nullopt;
  const Inst decided = outcome ? select.if_false() : select.if_true();
  if (decided != select.condition() && !decided.is(outcome ? Op::ConstantFalse : Op::ConstantTrue))
    return std::nullopt;
  return Junction{select.condition(), outcome ? select.if_true() : select.if_false()};
}

}  // namespace spur::ir
