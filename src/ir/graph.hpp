// The storage under the IR: flat arrays of records and operand slots, linked by 32-bit indexes.
// Only src/ir and the kits touch these; passes use the cursors of inst.hpp.
#pragma once

#include <span>
#include <utility>

#include "semantics/effects.hpp"
#include "semantics/sections.hpp"
#include "support/vec.hpp"

namespace spur::ir {

// Names a record; 0 is none. A handle is never reused, and it is not a SPIR-V id.
using Handle = uint32_t;

// A section's value is also the handle of the record that holds its instructions. Functions holds
// declarations too, and the non-semantic instructions and graphs that follow the first function.
inline constexpr Handle kLastSection = raw(Section::Functions);

enum class Trait : uint32_t {
  Erased = 1 << 0,
  HasResult = 1 << 1,
  Untracked = 1 << 2,    // Types, plain constants and OpUndef outside functions keep no use list.
  DebugInfo = 1 << 3,    // Its uses are weak: they keep nothing alive and hinder no rewrite.
  ForwardRefs = 1 << 4,  // Written as OpExtInstWithForwardRefsKHR.

  // Decorations. A type has Volatile or Coherent if anything inside it does.
  NonUniform = 1 << 5,
  NoContraction = 1 << 6,
  RelaxedPrecision = 1 << 7,
  Volatile = 1 << 8,
  Coherent = 1 << 9,
  Aliased = 1 << 10,
  BuiltIn = 1 << 11,
  Block = 1 << 12,
  BufferBlock = 1 << 13,
  FastMathMode = 1 << 14,
  Linkage = 1 << 15,
  OtherDecoration = 1 << 16,  // Any other that may bear on meaning.

  // Types, by what they are or contain.
  Opaque = 1 << 17,          // An image, a sampler, a ray query and the like.
  LogicalPointer = 1 << 18,  // A pointer that is not an address.
  StorageOnly = 1 << 19,     // A narrow number that may be loaded and stored, but little else.

  // It is new, was changed or has lost a user. Only RecentEdits clears it, and uses the other two.
  Edited = 1 << 20,
  JustEdited = 1 << 21,
  UsesEdit = 1 << 22,
};

inline constexpr uint32_t kDecorationTraits =
    (raw(Trait::OtherDecoration) << 1) - raw(Trait::NonUniform);

struct Record {
  Op op;
  uint16_t operand_count;
  uint32_t traits;
  Handle type;
  uint32_t first_slot;
  uint32_t first_use;
  Handle previous;
  Handle next;
  Handle parent;
  // A section, function or block: its Body. An annotation: its target. An extended instruction with
  // an opcode of its own: the import of its set.
  uint32_t extra;
  uint32_t id;        // 0 until the writer assigns one.
  Handle annotation;  // The first; an annotation's own field names the next.
  uint32_t location;
};

// One operand word. The slots that use a value form a list.
struct Slot {
  uint32_t value;  // A handle, or a literal word.
  Handle user;     // 0 for a literal.
  uint32_t next_use;
  uint32_t previous_use;
};

// What a section, a function or a block holds.
struct Body {
  Handle first;
  Handle last;
  Handle head;     // A block: its merge instruction. A function: the holder of its parameters.
  uint32_t index;  // A block: its number in its function's Cfg. A function: its OpFunctionEnd.
  // A function: changes whenever a branch or a merge does, which is how its Cfg knows it is stale.
  uint32_t cfg_version;
  uint32_t cfg;  // A function: one more than the place of its Cfg among the module's.
};

// The markers in force at an instruction.
struct Location {
  Handle line;
  Handle scope;
};

// An id or a literal, on its way into a slot.
struct Operand {
  uint32_t value;
  bool is_id;
  bool operator==(const Operand&) const = default;
};

constexpr Operand literal(uint32_t word) { return {word, false}; }
template <typename Enum>
requires std::is_enum_v<Enum>
constexpr Operand literal(Enum value) { return {raw(value), false}; }

using OperandList = Vec<Operand, 16>;

// A parameter that takes `{a, b, literal(c)}` as well as an OperandList.
struct Operands : std::span<const Operand> {
  Operands() = default;
  Operands(std::initializer_list<Operand> list) : span(list.begin(), list.size()) {}
  Operands(const OperandList& list) : span(list.data(), list.size()) {}
};

// Its indexes come from the graph's own links and never from the input, so they are not checked.
template <typename T, uint32_t kInline>
struct Pool : Vec<T, kInline> {
  T& operator[](uint32_t index) { return this->data()[index]; }
};

class Graph {
 public:
  Graph();
  Graph(const Graph&) = delete;

  Record& record(Handle handle) { return records[handle]; }
  Body& body(Handle holder) { return bodies[records[holder].extra]; }
  bool has(Handle handle, Trait trait) { return has_any(records[handle].traits, trait); }

  void note_edit(Handle handle) { records[handle].traits |= raw(Trait::Edited); }
  void note_cfg_change(Handle function) { ++body(function).cfg_version; }

  // The new record is in no list yet.
  Handle create(Op op, Handle type, Operands operands);
  void give_body(Handle holder);
  // `before` is a child of `parent`, or 0 for the end.
  void insert(Handle handle, Handle parent, Handle before) {
    SPUR_ASSERT(before == 0 || records[before].parent == parent);
    Body& list = body(parent);
    Handle& back_link = before != 0 ? records[before].previous : list.last;
    const Handle previous = std::exchange(back_link, handle);
    Record& inserted = records[handle];
    inserted.parent = parent;
    inserted.previous = previous;
    inserted.next = before;
    (previous != 0 ? records[previous].next : list.first) = handle;
  }
  void remove_from_parent(Handle handle) {
    const Record& removed = records[handle];
    if (removed.parent == 0) return;
    Body& list = body(removed.parent);
    if (list.head == handle) {
      list.head = 0;
      return;
    }
    (removed.previous != 0 ? records[removed.previous].next : list.first) = removed.next;
    (removed.next != 0 ? records[removed.next].previous : list.last) = removed.previous;
  }

  void set_operands(Handle user, Operands operands);
  void append_operand(Handle user, Operand operand);
  void truncate_operands(Handle user, uint32_t count) {
    Record& owner = records[user];
    SPUR_ASSERT(count <= owner.operand_count);
    Slot* const first = slots.data() + owner.first_slot;
    for (Slot& slot : std::span(first + count, first + owner.operand_count)) {
      if (slot.user != 0) unlink(slot, owner);
      slot.user = 0;
    }
    owner.operand_count = static_cast<uint16_t>(count);
    owner.traits |= raw(Trait::Edited);
  }

  // The operands of `record`, for the walks that visit every instruction.
  std::span<const Slot> slots_of(const Record& record) const {
    return {slots.data() + record.first_slot, record.operand_count};
  }

  void fill(uint32_t slot, Handle user, Operand operand) {
    slots[slot] = {operand.value, operand.is_id ? user : 0, 0, 0};
    if (operand.is_id) link(slot);
  }
  void retarget(uint32_t slot, Handle value) {
    unlink(slots[slot], records[slots[slot].user]);
    note_edit(slots[slot].user);
    slots[slot].value = value;
    link(slot);
  }

  // A typical shader fits, so that a module is a single allocation.
  Pool<Record, 512> records;
  Pool<Slot, 1280> slots;
  Vec<Body, 64> bodies;
  Vec<Location, 4> locations;
  // Every opcode that the module has held. It lets a pass see at once that it has nothing to do.
  OpSet opcodes;

 protected:
  Graph& operator=(const Graph&) = default;

 private:
  void note_edge_change(const Record& value, const Slot& slot) {
    if (value.op == Op::Label && records[slot.user].op != Op::Phi) note_cfg_change(value.parent);
  }

  void link(uint32_t index) {
    Slot& slot = slots[index];
    Record& value = records[slot.value];
    if (has_any(value.traits, Trait::Untracked)) return;
    note_edge_change(value, slot);
    slot.previous_use = 0;
    slot.next_use = value.first_use;
    slots[value.first_use].previous_use = index;  // Slot 0 absorbs this when the list is empty.
    value.first_use = index;
  }

  // Leaves next_use as it is, so that a walk of the list can pass the slot.
  void unlink(const Slot& slot, const Record& user) {
    Record& value = records[slot.value];
    if (has_any(value.traits, Trait::Untracked)) return;
    note_edge_change(value, slot);
    value.traits |= has_any(user.traits, Trait::DebugInfo) ? 0 : raw(Trait::Edited);
    (slot.previous_use != 0 ? slots[slot.previous_use].next_use : value.first_use) = slot.next_use;
    slots[slot.next_use].previous_use = slot.previous_use;
  }

  void reserve_operands(Handle user, uint32_t capacity);
};

}  // namespace spur::ir
