#include "reduce/listing.hpp"

#include <algorithm>

#include "semantics/effects.hpp"

namespace spur::reduction {

bool is_weak_operand(const Instruction& inst, size_t index) {
  constexpr size_t kEntryFunction = 1;
  const Op op = op_of(inst);
  if (op == Op::EntryPoint) return index > kEntryFunction;
  return index == 0 && (op == Op::TypeForwardPointer || effects(op).has(Effect::IsAnnotation));
}

Listing::Listing(const binary::View& view) : view_(view), next_id_(view.largest_id() + 1) {
  uint32_t function = 0;
  for (const binary::InstView& source : view.instructions()) {
    if (source.op() == Op::Function) function = source.result_id();
    Instruction& inst = instructions_.emplace_back(Instruction{.opcode = raw(source.op()),
                                                               .type_id = source.type_id(),
                                                               .result_id = source.result_id(),
                                                               .function = function});
    inst.operands.reserve(source.word_count() - source.first_operand());
    for (uint32_t i = source.first_operand(); i < source.word_count(); ++i)
      inst.operands.push_back({source.word(i), is_id(view.kinds(source)[i])});
    by_ordinal_.push_back(&inst);
    if (source.op() == Op::FunctionEnd) function = 0;
  }
}

bool Listing::dangles(const Instruction& inst, size_t operand) const {
  if (!inst.operands[operand].is_id || !is_weak_operand(inst, operand)) return false;
  const Instruction* target = definition(inst.operands[operand].word);
  return target != nullptr && target->is_removed;
}

std::vector<uint32_t> Listing::write() const {
  constexpr size_t kBound = 3;
  std::vector<uint32_t> words;
  words.reserve(view_.words().size());
  words.assign(view_.words().begin(), view_.words().begin() + binary::kHeaderWords);
  uint32_t largest_id = 0;
  for (const Instruction& inst : instructions_) {
    if (inst.is_removed || (!inst.operands.empty() && dangles(inst, 0))) continue;
    const size_t start = words.size();
    words.push_back(inst.opcode);
    if (inst.type_id != 0) words.push_back(inst.type_id);
    if (inst.result_id != 0) words.push_back(inst.result_id);
    for (size_t i = 0; i < inst.operands.size(); ++i) {
      if (!dangles(inst, i)) words.push_back(inst.operands[i].word);
    }
    words[start] |= static_cast<uint32_t>(words.size() - start) << 16;
    largest_id = std::max(largest_id, inst.result_id);
  }
  words[kBound] = largest_id + 1;
  return words;
}

}  // namespace spur::reduction
