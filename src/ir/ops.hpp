// Cursors that give the common instructions' operands their names: `inst.as<Load>().pointer()`.
#pragma once

#include "ir/inst.hpp"

namespace spur::ir {

template <Op... kOps>
class OpCursor : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return one_of(op, kOps...); }
};

constexpr bool is_glsl(Op op) { return raw(op) >= kFirstGlslOp && raw(op) < kFirstDebugOp; }

// A constant whose value is known now. Specialization constants are not.
class Constant : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return effects(op).has(Effect::IsConstant); }

  // Of a scalar, zero-extended. A Boolean is 0 or 1.
  uint64_t bits() const {
    if (!is(Op::Constant)) return is(Op::ConstantTrue) ? 1 : 0;
    const uint64_t high = operand_count() > 1 ? word(1) : 0;
    return (high << 32 | word(0)) & low_bits(type().width());
  }
  // Of a composite: a constant or an OpUndef. Null if `index` is out of range.
  Inst element(uint32_t index) const;
};

// The value of an integer constant from 0 to 2^31 - 1, which reads the same signed and unsigned.
inline std::optional<uint32_t> index_value(Inst value) {
  if (!value.is(Op::Constant, Op::ConstantNull) || !value.type().is_int()) return std::nullopt;
  const uint64_t bits = Constant(value).bits();
  const uint32_t width = value.type().width();
  if (bits > INT32_MAX || (width < 32 && bits > low_bits(width) >> 1)) return std::nullopt;
  return static_cast<uint32_t>(bits);
}

class Variable : public OpCursor<Op::Variable> {
 public:
  using OpCursor::OpCursor;
  StorageClass storage() const { return static_cast<StorageClass>(word(0)); }
  Type value_type() const { return type().pointee(); }
  Inst initializer() const { return operand_count() > 1 ? operand(1) : Inst(); }
  void remove_initializer() const { graph().truncate_operands(handle(), 1); }
};

// A typed or an untyped variable.
class AnyVariable : public OpCursor<Op::Variable, Op::UntypedVariableKHR> {
 public:
  using OpCursor::OpCursor;
  StorageClass storage() const { return static_cast<StorageClass>(word(0)); }
  // Null if an untyped one has no data type.
  Type value_type() const {
    if (is(Op::Variable)) return type().pointee();
    return operand_count() > 1 ? Type(operand(1)) : Type();
  }
  Inst initializer() const {
    const uint32_t index = is(Op::Variable) ? 1 : 2;
    return operand_count() > index ? operand(index) : Inst();
  }
};

class Load : public OpCursor<Op::Load> {
 public:
  using OpCursor::OpCursor;
  Inst pointer() const { return operand(0); }
  uint32_t access_mask() const { return operand_count() > 1 ? word(1) : 0; }
  // The mask, if there is one, and its arguments.
  OperandList access_operands() const { return raw_operands(1); }
  // Only for a bit that takes no argument.
  void add_access(MemoryAccessMask bit) const {
    if (operand_count() == 1) append_operand(literal(0));
    set_word(1, word(1) | raw(bit));
  }
};

class Store : public OpCursor<Op::Store> {
 public:
  using OpCursor::OpCursor;
  static constexpr uint32_t kPointer = 0;
  Inst pointer() const { return operand(kPointer); }
  Inst value() const { return operand(1); }
  void set_value(Inst value) const { set_operand(1, value); }
  uint32_t access_mask() const { return operand_count() > 2 ? word(2) : 0; }
  // The mask, if there is one, and its arguments.
  OperandList access_operands() const { return raw_operands(2); }
};

class LoadOrStore : public OpCursor<Op::Load, Op::Store> {
 public:
  using OpCursor::OpCursor;
  Inst pointer() const { return operand(0); }
  uint32_t access_mask() const {
    return is(Op::Load) ? Load(*this).access_mask() : Store(*this).access_mask();
  }
  // Lowers the alignment that it states, if any.
  void limit_alignment(uint32_t bytes) const {
    const uint32_t at = is(Op::Load) ? 2 : 3;
    if (has_any(access_mask(), MemoryAccessMask::Aligned) && word(at) > bytes) set_word(at, bytes);
  }
};

class CopyMemory : public OpCursor<Op::CopyMemory> {
 public:
  using OpCursor::OpCursor;
  Inst target() const { return operand(0); }
  Inst source() const { return operand(1); }
  bool has_access_operands() const { return operand_count() > 2; }
};

class AccessChain : public OpCursor<Op::AccessChain, Op::InBoundsAccessChain> {
 public:
  using OpCursor::OpCursor;
  Inst base() const { return operand(0); }
  uint32_t index_count() const { return operand_count() - 1; }
  Inst index(uint32_t level) const { return operand(1 + level); }
  void set_index(uint32_t level, Inst index) const { set_operand(1 + level, index); }
  OperandList indexes(uint32_t first = 0) const { return raw_operands(1 + first); }
};

// An instruction that gives its one operand again, perhaps as another type.
class Copy : public OpCursor<Op::CopyObject, Op::CopyLogical> {
 public:
  using OpCursor::OpCursor;
  Inst source() const { return operand(0); }
};

// Any operation on values, by its number of operands. The caller knows the opcode.
class Unary : public Narrowed {
 public:
  using Narrowed::Narrowed;
  Inst input() const { return operand(0); }
  void set_input(Inst value) const { set_operand(0, value); }
};

class Binary : public Narrowed {
 public:
  using Narrowed::Narrowed;
  Inst left() const { return operand(0); }
  Inst right() const { return operand(1); }
};

class Extract : public OpCursor<Op::CompositeExtract> {
 public:
  using OpCursor::OpCursor;
  Inst composite() const { return operand(0); }
  uint32_t index_count() const { return operand_count() - 1; }
  uint32_t index(uint32_t level) const { return word(1 + level); }
  OperandList indexes(uint32_t first = 0) const { return raw_operands(1 + first); }
};

class Insert : public OpCursor<Op::CompositeInsert> {
 public:
  using OpCursor::OpCursor;
  Inst object() const { return operand(0); }
  Inst composite() const { return operand(1); }
  void set_composite(Inst composite) const { set_operand(1, composite); }
  uint32_t index_count() const { return operand_count() - 2; }
  uint32_t index(uint32_t level) const { return word(2 + level); }
  OperandList indexes(uint32_t first = 0) const { return raw_operands(2 + first); }
};

class Shuffle : public OpCursor<Op::VectorShuffle> {
 public:
  using OpCursor::OpCursor;
  static constexpr uint32_t kUndefinedLane = UINT32_MAX;
  Inst first() const { return operand(0); }
  Inst second() const { return operand(1); }
  uint32_t lane_count() const { return operand_count() - 2; }
  // Counts through the lanes of first(), then those of second().
  uint32_t selector(uint32_t lane) const { return word(2 + lane); }
};

class Select : public OpCursor<Op::Select> {
 public:
  using OpCursor::OpCursor;
  Inst condition() const { return operand(0); }
  Inst if_true() const { return operand(1); }
  Inst if_false() const { return operand(2); }
};

class Call : public OpCursor<Op::FunctionCall> {
 public:
  using OpCursor::OpCursor;
  Function callee() const { return Function(operand(0)); }
  uint32_t argument_count() const { return operand_count() - 1; }
  Inst argument(uint32_t index) const { return operand(1 + index); }
  void set_argument(uint32_t index, Inst value) const { set_operand(1 + index, value); }
};

// An instruction of a set other than GLSL.std.450 and the debug sets.
class ExtInst : public OpCursor<Op::ExtInst, Op::ExtInstWithForwardRefsKHR> {
 public:
  using OpCursor::OpCursor;
  ExtSet set() const { return static_cast<ExtSet>(operand(0).record().extra); }
  uint32_t number() const { return word(1); }
};

class EntryPoint : public OpCursor<Op::EntryPoint> {
 public:
  using OpCursor::OpCursor;
  ExecutionModel model() const { return static_cast<ExecutionModel>(word(0)); }
  Function function() const { return Function(operand(1)); }
  std::string name() const { return string(2); }
  // The interface variables are the operands from here on.
  uint32_t first_interface() const {
    uint32_t index = 2;
    while (index < operand_count() && !is_id(index)) ++index;
    return index;
  }
};

// OpExecutionMode or OpExecutionModeId.
class ModeDeclaration : public OpCursor<Op::ExecutionMode, Op::ExecutionModeId> {
 public:
  using OpCursor::OpCursor;
  static constexpr uint32_t kFirstArgument = 2;
  Function function() const { return Function(operand(0)); }
  ExecutionMode mode() const { return static_cast<ExecutionMode>(word(1)); }
};

class Phi : public OpCursor<Op::Phi> {
 public:
  using OpCursor::OpCursor;
  static constexpr bool kLeadsItsBlock = true;

  uint32_t input_count() const { return operand_count() / 2; }
  Inst value(uint32_t input) const { return operand(2 * input); }
  Block predecessor(uint32_t input) const { return Block(operand(2 * input + 1)); }
  // The input that a use of a value or of a block belongs to.
  static uint32_t input_of(Use use) { return use.index() / 2; }
  // Null if `block` is not a predecessor.
  Inst value_from(Block block) const {
    for (uint32_t input = 0; input < input_count(); ++input) {
      if (predecessor(input) == block) return value(input);
    }
    return {};
  }

  void set_value(uint32_t input, Inst value) const { set_operand(2 * input, value); }
  void set_input(uint32_t input, Inst value, Block block) const {
    set_value(input, value);
    set_operand(2 * input + 1, block);
  }
  void add_input(Inst value, Block block) const {
    append_operand(value);
    append_operand(block);
  }
  // The last input takes its place.
  void remove_input(uint32_t input) const {
    const uint32_t last = input_count() - 1;
    if (input != last) set_input(input, value(last), predecessor(last));
    graph().truncate_operands(handle(), 2 * last);
  }
};

class Terminator : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return is_terminator(op); }

  bool is_return() const { return is(Op::Return, Op::ReturnValue); }
  bool is_jump() const { return is(Op::Branch); }
  bool is_conditional() const { return is(Op::BranchConditional); }
  bool is_switch() const { return is(Op::Switch); }

  Block jump_target() const { return is_jump() ? Block(operand(0)) : Block(); }
  Inst returned_value() const { return is(Op::ReturnValue) ? operand(0) : Inst(); }
  // What a conditional branch or a switch decides on; otherwise null.
  Inst selector() const { return is_conditional() || is_switch() ? operand(0) : Inst(); }
  void set_selector(Inst selector) const { set_operand(0, selector); }
  void set_jump_target(Block target) const { set_operand(0, target); }
  Block if_true() const { return Block(operand(1)); }
  Block if_false() const { return Block(operand(2)); }
  Block arm(bool condition) const { return condition ? if_true() : if_false(); }
  void set_arm(bool condition, Block target) const { set_operand(condition ? 1 : 2, target); }
  // Branches on `opposite` to the same effect, with the arms and their weights swapped.
  void negate(Inst opposite) const;
  Block default_target() const { return Block(operand(1)); }
  bool is_default_only_switch() const { return is_switch() && operand_count() == 2; }
  // Where it goes if the selector has this value.
  Block successor_for(uint64_t selector_bits) const;

  // In the order of the operands; a block may come more than once.
  template <typename Visit>
  void for_each_successor(Visit&& visit) const {
    const Op own = op();
    if (!one_of(own, Op::Branch, Op::BranchConditional, Op::Switch)) return;
    for (uint32_t i = own == Op::Branch ? 0 : 1; i < operand_count(); ++i) {
      if (is_id(i)) visit(Block(operand(i)));
    }
  }
};

inline Children<Phi> Block::phis() const { return {&graph(), body().first}; }
inline Terminator Block::terminator() const { return Terminator(last()); }

}  // namespace spur::ir
