#include "link/program.hpp"

#include "binary/view.hpp"
#include "support/failure.hpp"

namespace spur::linking {

Draft::Draft(Op op, Id type) {
  literal(raw(op));
  if (type != 0) append(type, OperandKind::IdResultType);
  if (grammar::find(op)->has_result) append(0, OperandKind::IdResult);
}

Draft& Draft::string(std::string_view text) {
  const uint32_t first = words_.size();
  for (size_t i = 0; i <= text.size() / 4; ++i)
    append(0, i == 0 ? OperandKind::LiteralString : OperandKind::Continuation);
  text.copy(reinterpret_cast<char*>(&words_[first]), text.size());
  return *this;
}

Draft& Draft::append(uint32_t word, OperandKind kind) {
  words_.push_back(word);
  kinds_.push_back(kind);
  return *this;
}

Id Program::add(Section section, uint32_t unit, std::span<const uint32_t> words,
                std::span<const OperandKind> kinds) {
  if (words.size() > binary::kMaxInstructionWords) {
    fail(ErrorKind::LimitExceeded, "an {} would need {} words, which SPIR-V cannot encode",
         grammar::name(static_cast<Op>(words[0])), words.size());
  }
  const Id id = size();
  insts_.push_back({.first = words_.size(),
                    .unit = unit,
                    .count = static_cast<uint16_t>(words.size()),
                    .section = section});
  words_.append(words);
  kinds_.append(kinds);
  for (uint32_t at = 1; at < std::min<size_t>(words.size(), 3); ++at) {
    if (kinds[at] == OperandKind::IdResult) set_word(id, at, id);
  }
  sections_[raw(section)].push_back(id);
  return id;
}

Draft& Program::copy_operands(Id inst, uint32_t first, Draft& draft) const {
  draft.words_.append(words(inst).subspan(first));
  draft.kinds_.append(kinds(inst).subspan(first));
  return draft;
}

bool Program::is_live(Id inst) const {
  if (insts_[inst].is_removed) return false;
  return !one_of(section_of(inst), Section::Names, Section::Decorations) ||
         !insts_[words(inst)[1]].is_removed;
}

void Program::replace(Id inst, Id survivor) {
  if (resolve(survivor) == inst) return;
  insts_[inst].survivor = resolve(survivor);
  const Id last = op(inst) == Op::Function ? end_of(inst) : inst;
  for (Id part = inst; part <= last; ++part) remove(part);
}

Id Program::end_of(Id function) const {
  while (op(function) != Op::FunctionEnd) ++function;
  return function;
}

}  // namespace spur::linking
