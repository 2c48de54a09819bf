// Cursors for what a module declares outside its functions.
#pragma once

#include "ir/ops.hpp"

namespace spur::ir {

class CapabilityDeclaration : public OpCursor<Op::Capability> {
 public:
  using OpCursor::OpCursor;
  Capability capability() const { return static_cast<Capability>(word(0)); }
};

// An instruction whose one operand is a string.
class Text : public OpCursor<Op::Extension, Op::ExtInstImport, Op::String> {
 public:
  using OpCursor::OpCursor;
  std::string text() const { return string(0); }
};

class ModelDeclaration : public OpCursor<Op::MemoryModel> {
 public:
  using OpCursor::OpCursor;
  AddressingModel addressing() const { return static_cast<AddressingModel>(word(0)); }
  MemoryModel memory() const { return static_cast<MemoryModel>(word(1)); }
  void set_memory(MemoryModel model) const { set_word(1, raw(model)); }
};

class GroupDecoration : public OpCursor<Op::GroupDecorate, Op::GroupMemberDecorate> {
 public:
  using OpCursor::OpCursor;
  Inst group() const { return operand(0); }
  // For OpGroupMemberDecorate, each is followed by its member.
  OperandList targets() const { return raw_operands(1); }
};

class ForwardPointer : public OpCursor<Op::TypeForwardPointer> {
 public:
  using OpCursor::OpCursor;
  Type pointer_type() const { return Type(operand(0)); }
};

class SpecOperation : public OpCursor<Op::SpecConstantOp> {
 public:
  using OpCursor::OpCursor;
  Op opcode() const { return static_cast<Op>(word(0)); }
  OperandList arguments() const { return raw_operands(1); }
};

}  // namespace spur::ir
