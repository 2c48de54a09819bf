// The storage under the IR: flat arrays of records and operand slots, linked by 32-bit indexes.
// Only src/ir and the kits touch these; passes use the cursors of inst.hpp.
#pragma once

#include <span>
#include <utility>

#include "ir/records.hpp"

namespace spur::ir {

// One operand word. The slots that use a value form a list, and those of debug instructions
// another.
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
  // A function: one more than the place of its Cfg among the module's. A block: what was last seen
  // to end its phis or variables.
  uint32_t cache;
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
struct SlotPool : Vec<Slot, 1280> {
  Slot& operator[](uint32_t index) { return data()[index]; }
};

class Graph : public Records {
 public:
  Graph();
  Graph(const Graph&) = delete;

  Body& body(Handle holder) { return bodies[record(holder).extra]; }
  Body& body(Section section) { return body(handle_of(section)); }
  bool has(Handle handle, Trait trait) { return has_any(record(handle).traits, trait); }

  void note_edit(Handle handle) { record(handle).traits |= raw(Trait::Edited); }
  void note_cfg_change(Handle function) { ++body(function).cfg_version; }

  // The new record is in no list yet.
  Handle create(Op op, Handle type, Operands operands);
  void give_body(Handle holder);
  // `before` is a child of `parent`, or 0 for the end.
  void insert(Handle handle, Handle parent, Handle before) {
    SPUR_ASSERT(before == 0 || record(before).parent == parent);
    Body& list = body(parent);
    Handle& back_link = before != 0 ? record(before).previous : list.last;
    const Handle previous = std::exchange(back_link, handle);
    Record& inserted = record(handle);
    inserted.parent = parent;
    inserted.previous = previous;
    inserted.next = before;
    (previous != 0 ? record(previous).next : list.first) = handle;
  }
  void remove_from_parent(Handle handle) {
    const Record& removed = record(handle);
    if (removed.parent == 0) return;
    Body& list = body(removed.parent);
    if (list.head == handle) {
      list.head = 0;
      return;
    }
    (removed.previous != 0 ? record(removed.previous).next : list.first) = removed.next;
    (removed.next != 0 ? record(removed.next).previous : list.last) = removed.previous;
  }

  void set_operands(Handle user, Operands operands);
  void append_operand(Handle user, Operand operand);
  void truncate_operands(Handle user, uint32_t count) {
    Record& owner = record(user);
    SPUR_ASSERT(count <= owner.operand_count);
    Slot* const first = slots.data() + owner.first_slot;
    for (Slot& slot : std::span(first + count, first + owner.operand_count)) {
      if (slot.user != 0) unlink(slot, owner);
      slot.user = 0;
    }
    owner.operand_count = static_cast<uint16_t>(count);
    owner.traits |= raw(Trait::Edited);
  }

  // The operands of `user`, for the walks that visit every instruction.
  std::span<const Slot> slots_of(const Record& user) const {
    return {slots.data() + user.first_slot, user.operand_count};
  }

  void fill(uint32_t slot, Handle user, Operand operand) {
    slots[slot] = {operand.value, operand.is_id ? user : 0, 0, 0};
    if (operand.is_id) link(slot);
  }
  void retarget(uint32_t slot, Handle value) {
    unlink(slots[slot], record(slots[slot].user));
    note_edit(slots[slot].user);
    slots[slot].value = value;
    link(slot);
  }

  uint32_t first_debug_use(Handle value) {
    const bool is_listed = number_of(value) < first_debug_uses_.size();
    return is_listed && !has(value, Trait::Untracked) ? first_debug_uses_[number_of(value)] : 0;
  }
  // For the loader, which puts all uses into one list.
  void separate_debug_uses();

  SlotPool slots;
  Vec<Body, 64> bodies;
  Vec<Location, 4> locations;
  // Every opcode that the module has held. It lets a pass see at once that it has nothing to do.
  OpSet opcodes;

 protected:
  Graph& operator=(const Graph&) = default;

 private:
  void note_edge_change(const Record& value, const Slot& slot) {
    if (value.op == Op::Label && record(slot.user).op != Op::Phi) note_cfg_change(value.parent);
  }

  void link(uint32_t index) {
    const Slot& slot = slots[index];
    Record& value = record(slot.value);
    if (has_any(value.traits, Trait::Untracked)) return;
    note_edge_change(value, slot);
    prepend(has(slot.user, Trait::DebugInfo) ? debug_list(slot.value) : value.first_use, index);
  }

  void unlink(const Slot& slot, const Record& user) {
    Record& value = record(slot.value);
    if (has_any(value.traits, Trait::Untracked)) return;
    note_edge_change(value, slot);
    if (has_any(user.traits, Trait::DebugInfo)) return remove(debug_list(slot.value), slot);
    value.traits |= raw(Trait::Edited);
    remove(value.first_use, slot);
  }

  void prepend(uint32_t& first, uint32_t index) {
    slots[index].previous_use = 0;
    slots[index].next_use = first;
    slots[first].previous_use = index;  // Slot 0 absorbs this when the list is empty.
    first = index;
  }

  // Leaves next_use as it is, so that a walk of the list can pass the slot.
  void remove(uint32_t& first, const Slot& slot) {
    (slot.previous_use != 0 ? slots[slot.previous_use].next_use : first) = slot.next_use;
    slots[slot.next_use].previous_use = slot.previous_use;
  }

  uint32_t& debug_list(Handle value);
  void reserve_operands(Handle user, uint32_t capacity);

  // By the number of the value. Apart from the others, so that they make no walk of those longer.
  Vec<uint32_t, 0> first_debug_uses_;
};

}  // namespace spur::ir
