#include "draft.hpp"

#include "binary/view.hpp"
#include "support/failure.hpp"

namespace spur::fuzz {
namespace {

Draft copy_of(const binary::View& view) {
  const binary::Header& header = view.header();
  Draft draft{header.version, header.generator, view.largest_id() + 1, {}};
  draft.insts.reserve(view.instructions().size() + 16);
  for (const binary::InstView& inst : view.instructions()) {
    Instruction& copy = draft.insts.emplace_back(Instruction{inst.op(), {}});
    copy.operands.reserve(inst.word_count());
    for (uint32_t i = 1; i < inst.word_count(); ++i)
      copy.operands.push_back({inst.word(i), view.kinds(inst)[i]});
  }
  return draft;
}

}  // namespace

uint32_t Instruction::value_of(OperandKind kind) const {
  for (size_t i = 0; i < operands.size() && i < 2; ++i) {
    if (operands[i].kind == kind) return operands[i].value;
  }
  return 0;
}

std::optional<Draft> Draft::of(std::span<const uint32_t> words) {
  Result<Draft> draft = catch_failures([&] { return copy_of(binary::View(words)); });
  if (!draft || draft->insts.empty()) return std::nullopt;
  return std::move(*draft);
}

Words Draft::words() const {
  Words words = {binary::kMagic, version, generator, bound, 0};
  for (const Instruction& inst : insts) {
    words.push_back(static_cast<uint32_t>(inst.operands.size() + 1) << 16 | raw(inst.op));
    for (const Word word : inst.operands) words.push_back(word.value);
  }
  return words;
}

const Instruction* Draft::definition(uint32_t id) const {
  for (const Instruction& inst : insts) {
    if (id != 0 && inst.result() == id) return &inst;
  }
  return nullptr;
}

void Draft::replace_uses(uint32_t id, uint32_t other) {
  for (Instruction& inst : insts) {
    for (Word& word : inst.operands) {
      if (is_id_use(word.kind) && word.value == id) word.value = other;
    }
  }
}

}  // namespace spur::fuzz
