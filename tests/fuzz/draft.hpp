// A module as a plain list of instructions, which may be edited into anything at all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grammar/grammar.hpp"

namespace spur::fuzz {

using Words = std::vector<uint32_t>;

struct Word {
  uint32_t value;
  OperandKind kind;
};

struct Instruction {
  Op op;
  std::vector<Word> operands;  // With the result and its type.

  // 0 where it has none.
  uint32_t result() const { return value_of(OperandKind::IdResult); }
  uint32_t type() const { return value_of(OperandKind::IdResultType); }
  uint32_t value_of(OperandKind kind) const;
};

struct Draft {
  // Nothing if the words do not decode.
  static std::optional<Draft> of(std::span<const uint32_t> words);
  Words words() const;

  uint32_t new_id() { return bound++; }
  // Null if there is none.
  const Instruction* definition(uint32_t id) const;
  void replace_uses(uint32_t id, uint32_t other);

  uint32_t version;
  uint32_t generator;
  uint32_t bound;
  std::vector<Instruction> insts;
};

}  // namespace spur::fuzz
