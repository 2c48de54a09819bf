// The usual form of each common instruction, which can be decoded without reading its grammar.
#pragma once

#include <bit>

#include "grammar/grammar.hpp"

namespace spur::grammar {

// What is left to check once an instruction's length suits its form.
enum class Catch : uint8_t {
  None,
  Enumerant,   // One word is of an enumeration without parameters.
  Parameters,  // The last operand is an enumerant, and literals may follow it.
  Number,      // Its type says how many words it takes.
  String,
  TwoEnumerants,
  Restricted,  // Nothing, but the opcode needs a capability, an extension or a version.
  Pairs,       // The operands come in twos.
  Extended,    // The number of an extended instruction, and ids after it.
};

struct alignas(32) Form {
  OperandKind kinds[16];  // Of each word, the first included.
  // The form is for `range` word counts, from that in `least_head` on.
  uint32_t least_head;   // The first word of the shortest such instruction.
  uint32_t result_mask;  // All ones if there is a result.
  uint8_t range;
  uint8_t result_word;  // 0 if there is none.
  uint8_t first_operand;
  Catch rest;
  uint8_t catch_word;
  OperandKind catch_kind;  // Of that word.

  uint32_t least() const { return least_head >> 16; }
  // Another opcode leaves a difference in the upper half, which no range covers.
  bool suits(uint32_t head) const { return std::rotr(head - least_head, 16) < range; }
};

inline constexpr uint32_t kFormCount = 512;

// An enumerant is simple if every version has it, it needs no capability that a shader lacks, and
// its parameters are literals. These bits describe one, and are all 0 for any other.
inline constexpr uint8_t kSimpleWords = 0x7F;  // With its parameters.
inline constexpr uint8_t kSimpleNeedsShader = 0x80;
inline constexpr uint32_t kSimpleValues = 64;
using SimpleRow = uint8_t[kSimpleValues];

namespace tables {
// By kind and value.
extern const SimpleRow kSimpleEnumerants[];
// By opcode. Nothing suits the row of one that has no form.
extern const Form kForms[kFormCount];
}  // namespace tables

}  // namespace spur::grammar
