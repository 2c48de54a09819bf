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

bool have_equal_operands(Inst a, Inst b) {
  uint32_t first = 0;
  if (effects(a.op()).has(Effect::Commutative) && Binary(a).left() == Binary(b).right() &&
      Binary(a).right() == Binary(b).left())
    first = 2;
  for (uint32_t i = first; i < a.operand_count(); ++i) {
    if (a.word(i) != b.word(i)) return false;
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
         !b.is_erased() && have_equal_operands(a, b) && have_equal_decorations(a, b);
}

struct Key {
  uint32_t hash;
  Handle newest_operand;
};

// The first two operands count alike, since they may commute.
Key key_of(Inst inst, uint32_t memory_version) {
  constexpr uint32_t kOdd = 0x9E3779B1;
  const Record& record = inst.record();
  Key key{raw(record.op) + record.type * 8191 + memory_version * 0x10001 +
              (record.traits & kDecorationTraits) * 31,
          0};
  uint32_t position = 0;
  for (const Slot& slot : inst.slots()) {
    key.hash = position++ < 2 ? key.hash + (slot.value * kOdd ^ slot.value * slot.value)
                              : hash_combine(key.hash, slot.value);
    key.newest_operand = std::max(key.newest_operand, slot.user != 0 ? slot.value : 0);
  }
  return key;
}

}  // namespace

ValueTable::Entry& ValueTable::entry_for(Inst inst, uint32_t memory_version) {
  const auto [hash, newest_operand] = key_of(inst, memory_version);
  const auto matches = [&, wanted = hash](uint32_t ordinal) {
    const Entry& entry = entries_.data()[ordinal - 1];
    return entry.hash == wanted && entry.memory_version == memory_version &&
           are_equal(inst, inst.at(entry.inst));
  };
  const Inst head = inst.at(newest_operand);
  const uint32_t latest = latest_entry_[head];
  uint32_t length = 0;
  for (uint32_t at = latest; at != 0; at = entries_.data()[at - 1].previous, ++length) {
    if (matches(at)) return entries_[at - 1];
  }
  if (length < kMaxListed) {
    latest_entry_.set(head, entries_.size() + 1);
  } else {
    uint32_t& ordinal = index_.find_or_add(hash_combine(hash, newest_operand), matches);
    if (ordinal != 0) return entries_[ordinal - 1];
    ordinal = entries_.size() + 1;
  }
  return *entries_.extend(1) = {inst.handle(), memory_version, hash, latest};
}

Inst ValueTable::find_anywhere_or_add(Inst inst) {
  const Inst known = inst.at(entry_for(inst, 0).inst);
  return known != inst ? known : Inst();
}

Inst ValueTable::find_or_add(Inst inst, uint32_t memory_version) {
  Entry& entry = entry_for(inst, memory_version);
  const Inst known = inst.at(entry.inst);
  if (known == inst) return {};
  if (known.block() == inst.block()) return known;
  if (spans_blocks_ && !is_bound_to_block(inst) && cfg_.dominates(known.block(), inst.block()))
    return known;
  // The walk has left the blocks that `known` serves.
  entry.inst = inst.handle();
  return {};
}

}  // namespace spur::passes
