// All the rules, and an index that finds the few that might match an instruction.
#pragma once

#include <span>

#include "fold/rules/pattern.hpp"

namespace spur::fold::rules {

// A summary of an instruction's operands. A rule can match only if the instruction's summary has
// all the bits of the rule's.
using Summary = uint64_t;

inline constexpr Summary kHasConstant = 1 << 0;
inline constexpr Summary kRepeatsOperand = 1 << 1;
inline constexpr Summary kRepeatsOpcode = 1 << 2;
// `number` is -1, 0 or 1.
constexpr Summary has_literal(int number) { return Summary{1} << (4 + number); }
constexpr Summary has_operation(Op op) { return Summary{1} << (6 + raw(op) % 58); }

struct Candidate {
  Summary summary;
  // One bit of the summary of this and of each later candidate, for giving up early.
  Summary wanted_from_here;
  uint32_t rule;
};

std::span<const Rule> all_rules();
// In the order in which they are written.
std::span<const Candidate> candidates_for(Op op);

}  // namespace spur::fold::rules
