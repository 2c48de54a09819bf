#include "passes/scalar/value_table.hpp"

#include <algorithm>

namespace spur::passes {
namespace {

using namespace ir;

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

uint32_t hash_of(Inst inst, uint32_t memory_version) {
  const Record& record = inst.record();
  uint32_t hash = raw(record.op) + record.type * 8191 + memory_version * 0x10001 +
                  (record.traits & kDecorationTraits) * 31;
  uint32_t first = 0;
  if (effects(record.op).has(Effect::Commutative)) {
    const Handle left = Binary(inst).left().handle();
    const Handle right = Binary(inst).right().handle();
    hash = hash_combine(hash + std::min(left, right) * 0x9E3779B1, std::max(left, right));
    first = 2;
  }
  for (uint32_t i = first; i < record.operand_count; ++i) hash = hash_combine(hash, inst.word(i));
  return hash;
}

}  // namespace

ValueTable::Entry& ValueTable::entry_for(Inst inst, uint32_t memory_version) {
  uint32_t& ordinal = index_.find_or_add(hash_of(inst, memory_version), [&](uint32_t known) {
    const Entry entry = entries_[known - 1];
    const Inst other = inst.at(entry.inst);
    return other.op() == inst.op() && other.type() == inst.type() &&
           other.operand_count() == inst.operand_count() && !other.is_erased() &&
           entry.memory_version == memory_version && have_equal_operands(inst, other) &&
           have_equal_decorations(inst, other);
  });
  if (ordinal == 0) {
    entries_.push_back({inst.handle(), memory_version});
    ordinal = entries_.size();
  }
  return entries_[ordinal - 1];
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
