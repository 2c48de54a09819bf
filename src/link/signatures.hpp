// Tells when two instructions say the same.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "link/program.hpp"

namespace spur::linking {

// Words that stand for an instruction, and are equal where instructions are.
using Signature = std::u32string;

// Appends the opcode and the words from `first` on, without the result. `name_of` turns each id
// into a word.
template <typename NameOf>
void append_signature(Signature& signature, const Program& program, Id inst, uint32_t first,
                      NameOf&& name_of) {
  const std::span<const uint32_t> words = program.words(inst);
  signature += static_cast<char32_t>(words.size() << 16 | words[0]);
  for (uint32_t at = first; at < words.size(); ++at) {
    const OperandKind kind = program.kinds(inst)[at];
    if (kind == OperandKind::IdResult) continue;
    signature +=
        static_cast<char32_t>(is_id(kind) ? name_of(program.operand(inst, at)) : words[at]);
  }
}

inline Signature signature_of(const Program& program, Id inst, uint32_t first = 1) {
  Signature signature;
  append_signature(signature, program, inst, first, [](Id id) { return id; });
  return signature;
}

// Whether `inst` is an OpDecorate with this decoration.
inline bool decorates_with(const Program& program, Id inst, Decoration decoration) {
  return program.op(inst) == Op::Decorate && program.words(inst)[2] == raw(decoration);
}

// The live decorations of each id and of its members, as they were when it was made.
class Decorations {
 public:
  explicit Decorations(const Program& program) : program_(program) {
    for (const Id inst : program.section(Section::Decorations)) {
      if (program.is_live(inst)) of_target_[program.operand(inst, 1)].push_back(inst);
    }
  }

  std::span<const Id> of(Id target) const {
    const auto found = of_target_.find(target);
    return found == of_target_.end() ? std::span<const Id>() : found->second;
  }

  bool has(Id target, Decoration decoration) const {
    return std::ranges::any_of(of(target),
                               [&](Id inst) { return decorates_with(program_, inst, decoration); });
  }

  // Of all but the linkage, in whatever order and however often they are given.
  template <typename NameOf>
  Signature signature(Id target, NameOf&& name_of) const {
    std::vector<Signature> parts;
    for (const Id inst : of(target)) {
      if (!decorates_with(program_, inst, Decoration::LinkageAttributes))
        append_signature(parts.emplace_back(), program_, inst, 2, name_of);
    }
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    Signature all;
    for (const Signature& part : parts) all += part;
    return all;
  }

 private:
  const Program& program_;
  std::unordered_map<Id, std::vector<Id>> of_target_;
};

}  // namespace spur::linking
