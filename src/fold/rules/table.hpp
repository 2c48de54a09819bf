// All the rules, and an index that finds the few that might match an instruction.
#pragma once

#include <span>
#include <string>

#include "fold/rules/pattern.hpp"

namespace spur::fold::rules {

// What is notable about an instruction's operands. A rule can match only if the instruction's
// summary has all the bits of the rule's.
using Summary = uint64_t;

inline constexpr Summary kHasConstant = 1 << 0;
inline constexpr Summary kRepeatsOpcode = 1 << 1;
inline constexpr Summary kRepeatsOperand = 1 << 2;
// `number` is -1, 0 or 1.
constexpr Summary has_literal(int number) { return Summary{1} << (4 + number); }
// The rest stand for the opcodes of operands, each for one or a few.
inline constexpr uint32_t kFirstOpcodeBit = 6;
inline constexpr uint32_t kUnwantedOpcodeBit = 63;

// The same for the operands of its operands, which are dearer to look at.
using InnerSummary = uint8_t;

inline constexpr InnerSummary kHasInnerConstant = 1 << 0;
// One of them is also another of them, or an operand of the instruction itself.
inline constexpr InnerSummary kRepeatsInnerOperand = 1 << 1;

struct Candidate {
  Summary summary;
  // One bit of the summary of this and of each later candidate, for giving up early.
  Summary wanted_from_here;
  uint32_t rule;
  InnerSummary inner;
};

struct OpcodeEntry {
  uint16_t first_candidate = 0;
  uint16_t candidate_count = 0;
  uint8_t bit = kUnwantedOpcodeBit;
};

struct Index {
  // In the order in which the rules are written.
  std::span<const Candidate> candidates_for(Op op) const {
    const OpcodeEntry entry = entry_of(op);
    return {candidates + entry.first_candidate, entry.candidate_count};
  }
  constexpr Summary has_operation(Op op) const { return Summary{1} << entry_of(op).bit; }
  constexpr OpcodeEntry entry_of(Op op) const { return opcodes[raw(op) < kOpLimit ? raw(op) : 0]; }

  OpcodeEntry opcodes[kOpLimit];
  const Candidate* candidates = nullptr;  // One for each rule.
};
extern const Index kIndex;

std::span<const Rule> all_rules();

// Empty for a pattern that has no nodes.
std::string text_of(const Pattern& pattern);
// The rule as it reads, such as "IAdd(x, 0) -> x". No two rules have the same.
std::string name_of(const Rule& rule);

}  // namespace spur::fold::rules
