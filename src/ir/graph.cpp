#include "ir/graph.hpp"

#include <algorithm>

#include "binary/view.hpp"
#include "support/failure.hpp"

namespace spur::ir {
namespace {

// The previous_use of a slot that the operands just before it may grow into.
constexpr uint32_t kSpare = UINT32_MAX;

// Keeps inlining and unrolling from exhausting memory. A valid module has under 2^22 ids.
constexpr uint32_t kMaxRecords = 1 << 24;

void check_operand_count(Op op, size_t count) {
  if (count >= binary::kMaxInstructionWords)
    fail(ErrorKind::LimitExceeded, "{} would need more than 65535 words", grammar::name(op));
}

}  // namespace

Graph::Graph() {
  constexpr uint32_t kSections = number_of(kLastSection);
  reserve_records(kSections + 1);
  std::fill_n(add_records(kSections + 1), kSections + 1, kNoRecord);
  slots.push_back({});
  bodies.push_back({});
  locations.push_back({});
  for (uint32_t section = 1; section <= kSections; ++section) give_body(handle_at(section));
}

Handle Graph::create(Op op, Handle type, Operands operands) {
  check_operand_count(op, operands.size());
  if (record_count() >= kMaxRecords)
    fail(ErrorKind::LimitExceeded, "the module would grow past {} instructions", kMaxRecords);
  const Handle handle = end_handle();
  if (!has_room_for_record()) [[unlikely]]
    reserve_records(with_room_to_grow(record_count()));
  uint32_t slot = slots.size();
  *add_records(1) = {.op = op,
                     .operand_count = static_cast<uint16_t>(operands.size()),
                     .traits = raw(Trait::Edited) | (type != 0 ? raw(Trait::HasResult) : 0) |
                               (raw(op) >= kFirstDebugOp ? raw(Trait::DebugInfo) : 0),
                     .type = type,
                     .first_slot = slot};
  opcodes.insert(op);
  slots.extend(operands.size());
  for (const Operand operand : operands) fill(slot++, handle, operand);
  return handle;
}

void Graph::give_body(Handle holder) {
  record(holder).extra = bodies.size();
  *bodies.extend(1) = {.index = UINT32_MAX};
}

void Graph::set_operands(Handle user, Operands operands) {
  check_operand_count(record(user).op, operands.size());
  const bool fits = operands.size() <= record(user).operand_count;
  truncate_operands(user, 0);
  Record& owner = record(user);
  if (!fits) {
    owner.first_slot = slots.size();
    slots.extend(operands.size());
  }
  for (const Operand operand : operands)
    fill(owner.first_slot + owner.operand_count++, user, operand);
}

void Graph::append_operand(Handle user, Operand operand) {
  Record& owner = record(user);
  check_operand_count(owner.op, owner.operand_count + 1U);
  const uint32_t end = owner.first_slot + owner.operand_count;
  const bool has_room =
      owner.operand_count != 0 && end < slots.size() && slots[end].previous_use == kSpare;
  if (!has_room) reserve_operands(user, owner.operand_count * 2U + 2);
  note_edit(user);
  fill(owner.first_slot + owner.operand_count++, user, operand);
}

void Graph::separate_debug_uses() {
  for (const Record& user : all_records()) {
    if (!has_any(user.traits, Trait::DebugInfo)) continue;
    for (uint32_t index = user.first_slot; index < user.first_slot + user.operand_count; ++index) {
      const Slot& slot = slots[index];
      if (slot.user == 0 || has(slot.value, Trait::Untracked)) continue;
      remove(record(slot.value).first_use, slot);
      prepend(debug_list(slot.value), index);
    }
  }
}

[[gnu::noinline]] uint32_t& Graph::debug_list(Handle value) {
  if (number_of(value) >= first_debug_uses_.size()) first_debug_uses_.resize(record_count());
  record(value).traits |= raw(Trait::DebugUses);
  return first_debug_uses_[number_of(value)];
}

void Graph::reserve_operands(Handle user, uint32_t capacity) {
  Record& owner = record(user);
  const uint32_t first = slots.size();
  const uint16_t count = owner.operand_count;
  slots.resize(size_t{first} + capacity, {.previous_use = kSpare});
  for (uint32_t i = 0; i < count; ++i) {
    const Slot& old = slots[owner.first_slot + i];
    fill(first + i, user, {old.value, old.user != 0});
  }
  truncate_operands(user, 0);
  owner.first_slot = first;
  owner.operand_count = count;
}

}  // namespace spur::ir
