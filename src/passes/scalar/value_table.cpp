#include "passes/scalar/value_table.hpp"

#include <algorithm>

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxListed = 8;

// Who takes part in a derivative differs from block to block, an image handle must share a block
// with its users, and a phi's meaning depends on its block.
bool is_bound_to_block(Inst inst) {
  return effects(inst.op()).has(Effect::Convergent) || inst.is(Op::Phi) ||
         inst.type().is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage);
}

// They have as many.
bool have_equal_operands(Inst a, Inst b) {
  const std::span<const Slot> first = a.slots();
  const Slot* const second = b.slots().data();
  const bool are_swapped = effects(a.op()).has(Effect::Commutative) && first.size() >= 2 &&
                           first[0].value == second[1].value && first[1].value == second[0].value;
  for (size_t i = are_swapped ? 2 : 0; i < first.size(); ++i) {
    if (first[i].value != second[i].value) return false;
  }
  return true;
}

bool have_equal_decorations(Inst a, Inst b) {
  if (((a.record().traits ^ b.record().traits) & kDecorationTraits) != 0) return false;
  if (!a.has(Trait::FastMathMode, Trait::OtherDecoration)) return true;
  const auto flatten = [](Inst inst) {
    OperandList words;
    for (const Inst annotation : inst.annotations()) {
      if (!annotation.is(Op::Name)) words.append(annotation.raw_operands());
    }
    return words;
  };
  return std::ranges::equal(flatten(a), flatten(b));
}

bool are_equal(Inst a, Inst b) {
  return b.op() == a.op() && b.type() == a.type() && b.operand_count() == a.operand_count() &&
         have_equal_operands(a, b) && have_equal_decorations(a, b);
}

uint32_t hash_of(Inst inst, uint32_t sum) {
  const std::span<const Slot> slots = inst.slots();
  uint32_t hash =
      hash_combine(sum, inst.type().handle() * 8191 + (inst.record().traits & kDecorationTraits));
  if (slots.size() < 2) return hash;
  // The first two may commute.
  hash = hash_combine(hash, std::min(slots[0].value, slots[1].value));
  for (const Slot& slot : slots.subspan(2)) hash = hash_combine(hash, slot.value);
  return hash;
}

}  // namespace

// The entry of an erased instruction is taken over, or those of its like would pile up.
[[gnu::noinline]] bool ValueTable::serves(Entry& entry, Inst inst) {
  if (!inst.at(entry.inst).is_erased()) return are_equal(inst, inst.at(entry.inst));
  entry.inst = inst.handle();
  return true;
}

[[gnu::noinline]] ValueTable::Entry* ValueTable::find_or_index(Inst inst, Entry wanted) {
  uint32_t& ordinal = index_.find_or_add(hash_of(inst, wanted.sum), [&](uint32_t known) {
    return entries_[known - 1].is_like(wanted) && serves(entries_[known - 1], inst);
  });
  if (ordinal != 0) return &entries_[ordinal - 1];
  entries_.push_back(wanted);
  ordinal = entries_.size();
  return nullptr;
}

[[gnu::always_inline]] inline ValueTable::Entry* ValueTable::find_or_enter(
    Inst inst, uint32_t memory_version) {
  uint32_t sum = (raw(inst.op()) << 20) + memory_version * 0x10001;
  Handle newest_operand = 0;
  for (const Slot& slot : inst.slots()) {
    sum += slot.value;
    newest_operand = std::max(newest_operand, slot.user != 0 ? slot.value : 0);
  }
  const Inst head = inst.at(newest_operand);
  const Entry wanted{inst.handle(), memory_version, sum, latest_entry_[head]};
  for (uint32_t at = wanted.previous, length = 0; at != 0;) {
    Entry& entry = entries_.data()[at - 1];
    if (entry.is_like(wanted) && serves(entry, inst)) return &entry;
    if (++length == kMaxListed) return find_or_index(inst, wanted);
    at = entry.previous;
  }
  entries_.push_back(wanted);
  latest_entry_.set(head, entries_.size());
  return nullptr;
}

Inst ValueTable::find_anywhere_or_add(Inst inst) {
  const Entry* const entry = find_or_enter(inst, 0);
  return entry && entry->inst != inst.handle() ? inst.at(entry->inst) : Inst();
}

Inst ValueTable::find_or_add(Inst inst, uint32_t memory_version) {
  Entry* const entry = find_or_enter(inst, memory_version);
  if (!entry || entry->inst == inst.handle()) return {};
  const Inst known = inst.at(entry->inst);
  if (known.block() == inst.block()) return known;
  if (spans_blocks_ && !is_bound_to_block(inst) && cfg_.dominates(known.block(), inst.block()))
    return known;
  // The walk has left the blocks that `known` serves.
  entry->inst = inst.handle();
  return {};
}

}  // namespace spur::passes
