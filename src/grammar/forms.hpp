// The usual form of each common instruction, which can be decoded without reading its grammar.
#pragma once

#include "grammar/grammar.hpp"

namespace spur::grammar {

// What is left to check once an instruction's length suits its form.
enum class Catch : uint8_t {
  None,
  Restricted,  // Nothing, but the opcode needs a capability, an extension or a version.
  Pairs,       // The operands come in twos.
  Enumerant,   // One word is of an enumeration without parameters.
  Parameters,  // The last operand is an enumerant, and literals may follow it.
  String,
  Number,    // Its type says how many words it takes.
  Extended,  // The number of an extended instruction, and ids after it.
};

struct Form {
  OperandKind kinds[16];  // Of each word, the first included.
  // The form is for word counts from `least` up to, but not including, `least + range`.
  uint8_t least;
  uint8_t range;
  uint8_t type_word;    // 0 if there is none.
  uint8_t result_word;  // Likewise.
  int8_t result_mask;   // All ones if there is a result.
  uint8_t first_operand;
  Catch rest;
  uint8_t catch_word;

  bool suits(uint32_t word_count) const { return word_count - least < range; }
};

inline constexpr uint32_t kFormCount = 512;

namespace tables {
// By opcode. No word count suits one that has no form.
extern const Form kForms[kFormCount];
}  // namespace tables

}  // namespace spur::grammar
