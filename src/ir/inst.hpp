// Cursors: small values that name an instruction, a type, a block or a function. They stay valid
// however the module grows. A null cursor tests false, and reads as an OpNop without operands.
#pragma once

#include <optional>
#include <string>

#include "ir/graph.hpp"

namespace spur::ir {

class Module;
class Type;
class Block;
class Function;
class Use;
template <typename Cursor>
class Children;
class Uses;
class Annotation;
class Annotations;

class Inst {
 public:
  Inst() = default;
  Inst(Graph* graph, Handle handle) : records_(graph), handle_(handle) {}

  explicit operator bool() const { return handle_ != 0; }
  bool operator==(const Inst& other) const { return handle_ == other.handle_; }
  operator Operand() const { return {handle(), true}; }
  Handle handle() const { return static_cast<Handle>(handle_); }
  Module& module() const;

  // GLSL.std.450 and debug instructions have opcodes of their own, and only their arguments as
  // operands. Those of other sets are Op::ExtInst.
  Op op() const { return record().op; }
  template <typename... Ops>
  bool is(Ops... ops) const {
    return one_of(op(), ops...);
  }
  // A cursor of ops.hpp with named operands, or null if this is another kind of instruction.
  template <typename Cursor>
  Cursor as() const {
    return Cursor::matches(op()) ? Cursor(*this) : Cursor();
  }
  // Whether it has any of them.
  template <typename... Traits>
  bool has(Traits... traits) const {
    return has_any(record().traits, traits...);
  }
  bool is_erased() const { return has(Trait::Erased); }
  bool is_decorated() const { return (record().traits & kDecorationTraits) != 0; }
  bool is_decorated_beyond_precision() const {
    return (record().traits & kDecorationTraits & ~raw(Trait::RelaxedPrecision)) != 0;
  }
  bool is_constant() const { return effects(op()).has(Effect::IsConstant); }
  bool is_undef() const { return is(Op::Undef); }
  bool is_global() const { return record().parent <= kLastSection; }
  Type type() const;
  // The id it had in the input or was last written with; 0 if neither.
  uint32_t id() const { return record().id; }

  // Operands are the words after the result. An annotation's target is not among them.
  uint32_t operand_count() const { return record().operand_count; }
  bool is_id(uint32_t index) const { return slot(index).user != 0; }
  Inst operand(uint32_t index) const {
    const Slot& held = slot(index);
    SPUR_ASSERT(held.user != 0);
    return linked(held.value);
  }
  uint32_t word(uint32_t index) const { return slot(index).value; }
  Operand raw_operand(uint32_t index) const { return {word(index), is_id(index)}; }
  OperandList raw_operands(uint32_t first = 0) const;
  std::string string(uint32_t first) const;
  // For the loops that meet every instruction. Any edit of the module invalidates it.
  std::span<const Slot> slots() const { return graph().slots_of(record()); }
  template <typename Visit>
  void for_each_id(Visit&& visit) const {
    for (uint32_t i = 0; i < operand_count(); ++i) {
      if (is_id(i)) visit(operand(i));
    }
  }

  // Without debug information. The loop's body may change or erase the current user.
  Uses uses() const;
  Uses debug_uses() const;
  bool is_used() const;
  // By debug information too.
  bool is_mentioned() const;
  // Null unless there is exactly one use.
  Inst only_user() const;
  bool has_one_use() const { return static_cast<bool>(only_user()); }

  // For a parameter, a stand-in block that belongs to the function but is not among its blocks.
  Block block() const;
  Inst next() const { return linked(record().next); }
  Inst previous() const { return linked(record().previous); }

  Annotations annotations() const;
  // The OpDecorate, OpDecorateId or OpDecorateString, or null.
  Annotation decoration(Decoration kind) const;
  uint32_t location() const { return record().location; }

  void set_operand(uint32_t index, Inst value) const {
    SPUR_ASSERT(is_id(index));
    graph().retarget(record().first_slot + index, value.handle());
  }
  void set_word(uint32_t index, uint32_t word) const {
    SPUR_ASSERT(!is_id(index));
    slot(index).value = word;
    graph().note_edit(handle());
  }
  void set_operands(Operands operands) const { graph().set_operands(handle(), operands); }
  void append_operand(Operand operand) const { graph().append_operand(handle(), operand); }
  void set_type(Type type) const;
  void set_location(uint32_t location) const { edit().location = location; }
  // Becomes another instruction, with the same type, uses and place. It keeps its annotations,
  // except those that described the old operation.
  void rewrite(Op op, Operands operands) const;
  void move_before(Inst other) const;

  void replace_uses_with(Inst value) const;
  // Takes its names and decorations along, and detaches the debug information that describes it.
  // Any other user must be erased too before the pass ends. A block or a function goes whole.
  void erase() const;
  void replace_with(Inst value) const {
    replace_uses_with(value);
    erase();
  }

  // For src/ir and the kits. Creating any instruction invalidates the references.
  const Record& record() const { return records_->record(handle_); }
  Record& edit() const {
    SPUR_ASSERT(handle_ != 0);
    return records_->record(handle_);
  }
  Graph& graph() const {
    SPUR_ASSERT(records_ != &kNoRecords);
    return known_graph();
  }
  Inst at(Handle handle) const { return {&graph(), handle}; }

 protected:
  // For a handle from this instruction's own record, which is 0 if the cursor is null.
  Inst linked(Handle handle) const { return {records_, handle}; }

 private:
  Inst(const RecordFinder* records, Handle handle) : records_(records), handle_(handle) {}

  Graph& known_graph() const { return static_cast<Graph&>(const_cast<RecordFinder&>(*records_)); }
  Slot& slot(uint32_t index) const {
    SPUR_ASSERT(index < operand_count());
    return known_graph().slots[record().first_slot + index];
  }

  const RecordFinder* records_ = &kNoRecords;
  // As wide as the pointer, since a processor stalls on loading a word that it just half stored.
  size_t handle_ = 0;
};

// The base of every cursor that narrows Inst.
class Narrowed : public Inst {
 public:
  Narrowed() = default;
  explicit Narrowed(Inst inst) : Inst(inst) {}
};

// A question that does not apply to the type is answered with 0, false or a null type.
class Type : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return is_type(op); }

  bool is_void() const { return is(Op::TypeVoid); }
  bool is_bool() const { return is(Op::TypeBool); }
  bool is_int() const { return is(Op::TypeInt); }
  bool is_float() const { return is(Op::TypeFloat); }
  // IEEE 754, as opposed to bfloat16 and the 8-bit encodings.
  bool is_ieee_float() const { return is_float() && operand_count() == 1; }
  bool is_scalar() const { return is(Op::TypeBool, Op::TypeInt, Op::TypeFloat); }
  bool is_vector() const { return is(Op::TypeVector); }
  bool is_matrix() const { return is(Op::TypeMatrix); }
  bool is_array() const { return is(Op::TypeArray); }
  bool is_any_array() const { return is(Op::TypeArray, Op::TypeRuntimeArray); }
  bool is_struct() const { return is(Op::TypeStruct); }
  bool is_pointer() const { return is(Op::TypePointer, Op::TypeUntypedPointerKHR); }

  uint32_t width() const { return is_int() || is_float() ? word(0) : 0; }
  bool is_signed() const { return is_int() && word(1) != 0; }
  // A vector's component type and count; any other type is its own single lane.
  Type lane_type() const { return is_vector() ? Type(operand(0)) : *this; }
  uint32_t lanes() const { return is_vector() ? word(1) : 1; }
  // A vector whose length an id gives. It is not is_vector(), and lanes() does not apply.
  bool has_unknown_lanes() const { return is(Op::TypeVectorIdEXT); }

  // 0 also if the count is not known now, or does not fit in 32 bits.
  uint32_t element_count() const;
  Type element(uint32_t index) const;
  // The constant or specialization constant that gives an array's length.
  Inst length() const { return is_array() ? operand(1) : Inst(); }
  Type without_arrays() const {
    Type type = *this;
    while (type.is_any_array()) type = type.element(0);
    return type;
  }

  Type pointee() const { return is(Op::TypePointer) ? Type(operand(1)) : Type(); }
  // Only of a pointer.
  StorageClass storage() const { return static_cast<StorageClass>(word(0)); }
};

// A name or a decoration, of a whole target or of one member of a struct.
class Annotation : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return effects(op).has(Effect::IsAnnotation); }

  bool is_name() const { return is(Op::Name, Op::MemberName); }
  bool is_of_member() const {
    return is(Op::MemberName, Op::MemberDecorate, Op::MemberDecorateString,
              Op::MemberDecorateIdEXT);
  }
  // Only if is_of_member().
  uint32_t member() const { return word(0); }
  void set_member(uint32_t member) const { set_word(0, member); }
  // What follows the member, if there is one: the operands of the same annotation of a whole.
  OperandList operands_after_member() const { return raw_operands(start()); }

  // Only of a name.
  std::string text() const { return string(start()); }

  // Nothing for a name.
  std::optional<Decoration> kind() const {
    return is_name() ? std::nullopt : std::optional(static_cast<Decoration>(word(start())));
  }
  bool has_argument() const { return operand_count() > start() + 1; }
  // A decoration's first argument, if that is a literal or an id.
  uint32_t value() const { return word(start() + 1); }
  void set_value(uint32_t value) const { set_word(start() + 1, value); }
  Inst argument() const { return operand(start() + 1); }

 private:
  uint32_t start() const { return is_of_member() ? 1 : 0; }
};

class Use {
 public:
  Use(Graph* graph, uint32_t slot) : graph_(graph), slot_(slot) {}
  Inst user() const { return {graph_, graph_->slots[slot_].user}; }
  // Which of the user's operands it is.
  uint32_t index() const { return slot_ - user().record().first_slot; }
  void set(Inst value) const { graph_->retarget(slot_, value.handle()); }

 private:
  Graph* graph_;
  uint32_t slot_;
};

struct End {};

class Uses {
 public:
  Uses(Graph* graph, uint32_t first) : graph_(graph), next_(first) { ++*this; }
  Uses begin() const { return *this; }
  End end() const { return {}; }
  bool operator!=(End) const { return current_ != 0; }
  Use operator*() const { return {graph_, current_}; }
  Uses& operator++() {
    for (current_ = next_; current_ != 0; current_ = next_) {
      const Slot& slot = graph_->slots[current_];
      next_ = slot.next_use;
      if (slot.user != 0) break;
    }
    return *this;
  }

 private:
  Graph* graph_;
  uint32_t current_ = 0;
  uint32_t next_;
};

// The loop's body may erase any child and move the current one. What it inserts directly after the
// current one is not visited.
template <typename Cursor>
class Children {
 public:
  Children(Graph* graph, Handle first) : graph_(graph), next_(first) { ++*this; }
  Children begin() const { return *this; }
  End end() const { return {}; }
  bool operator!=(End) const { return current_ != 0; }
  Cursor operator*() const { return Cursor(Inst(graph_, current_)); }
  Children& operator++() {
    for (current_ = next_; current_ != 0; current_ = next_) {
      const Record& record = graph_->record(current_);
      next_ = record.next;
      if (has_any(record.traits, Trait::Erased)) continue;
      if constexpr (!std::is_same_v<Cursor, Inst>) {
        if (!Cursor::matches(record.op)) {
          if constexpr (requires { Cursor::kLeadsItsBlock; }) next_ = 0;
          continue;
        }
      }
      break;
    }
    return *this;
  }

 private:
  Graph* graph_;
  Handle current_ = 0;
  Handle next_;
};

// The names and decorations of one target, last first. The loop's body may erase the current one.
class Annotations {
 public:
  Annotations(Graph* graph, Handle first) : graph_(graph), next_(first) { ++*this; }
  Annotations begin() const { return *this; }
  End end() const { return {}; }
  bool operator!=(End) const { return current_ != 0; }
  Annotation operator*() const { return Annotation({graph_, current_}); }
  Annotations& operator++() {
    current_ = next_;
    next_ = graph_->record(current_).annotation;
    return *this;
  }

 private:
  Graph* graph_;
  Handle current_ = 0;
  Handle next_;
};

class Phi;
class Terminator;

// A label and what follows it. Its merge instruction is data of the block, not one of its
// instructions. Its predecessors are the terminators among its uses.
class Block : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return op == Op::Label; }

  Function function() const;
  Children<Inst> insts() const { return {&graph(), body().first}; }
  Children<Phi> phis() const;
  Inst first() const { return at(body().first); }
  Inst last() const { return at(body().last); }
  // The first instruction that is neither a phi nor a variable.
  Inst first_ordinary() const;
  Terminator terminator() const;

  // The OpLoopMerge or OpSelectionMerge, or null.
  Inst merge() const { return at(body().head); }
  bool is_loop_header() const { return merge().is(Op::LoopMerge); }
  Block merge_block() const { return merge() ? Block(merge().operand(0)) : Block(); }
  Block continue_target() const { return is_loop_header() ? Block(merge().operand(1)) : Block(); }
  // The selection or loop control mask; 0 without a merge instruction.
  uint32_t control() const { return merge() ? merge().word(is_loop_header() ? 2 : 1) : 0; }
  void set_merge(Op op, Operands operands) const;
  void set_merge_block(Block block) const { merge().set_operand(0, block); }
  void set_continue_target(Block block) const { merge().set_operand(1, block); }
  // Hands the merge instruction to a block that has none.
  void move_merge_to(Block other) const;

  void append(Inst inst) const;
  void move_after(Block other) const;

  Body& body() const { return graph().body(handle()); }
};

class Function : public Narrowed {
 public:
  using Narrowed::Narrowed;
  static bool matches(Op op) { return op == Op::Function; }

  Type return_type() const { return type(); }
  Type signature() const { return Type(operand(1)); }
  void set_signature(Type signature) const { set_operand(1, signature); }
  bool has_control(FunctionControlMask bit) const { return has_any(word(0), bit); }
  void clear_control(FunctionControlMask bit) const { set_word(0, word(0) & ~raw(bit)); }
  Children<Inst> parameters() const { return parameter_holder().insts(); }
  Children<Block> blocks() const { return {&graph(), body().first}; }
  // Null for a declaration.
  Block entry() const { return Block(at(body().first)); }
  Block last_block() const { return Block(at(body().last)); }
  // An empty block, placed after `previous`, or first if that is null.
  Block add_block_after(Block previous) const;

  Block parameter_holder() const { return Block(at(body().head)); }
  Body& body() const { return graph().body(handle()); }
};

inline Type Inst::type() const { return Type(linked(record().type)); }
inline void Inst::set_type(Type type) const {
  edit().type = type.handle();
  graph().note_edit(handle());
}
inline Block Inst::block() const { return Block(linked(record().parent)); }
inline Function Block::function() const { return Function(linked(record().parent)); }
inline Annotations Inst::annotations() const { return {&graph(), record().annotation}; }

inline Type Type::element(uint32_t index) const {
  if (is_struct()) return index < operand_count() ? Type(operand(index)) : Type();
  const bool is_uniform =
      is(Op::TypeVector, Op::TypeMatrix, Op::TypeArray, Op::TypeRuntimeArray, Op::TypeVectorIdEXT,
         Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV);
  return is_uniform ? Type(operand(0)) : Type();
}

inline Uses Inst::uses() const {
  SPUR_ASSERT(!has(Trait::Untracked));
  return {&graph(), record().first_use};
}
inline Uses Inst::debug_uses() const {
  return {&graph(), has(Trait::DebugUses) ? graph().first_debug_use(handle()) : 0};
}
inline bool Inst::is_used() const { return uses() != End{}; }
inline bool Inst::is_mentioned() const { return record().first_use != 0 || debug_uses() != End{}; }
inline Inst Inst::only_user() const {
  if (has(Trait::Untracked)) return {};
  Uses rest = uses();
  const Use first = *rest;
  return rest != End{} && !(++rest != End{}) ? first.user() : Inst();
}

}  // namespace spur::ir
