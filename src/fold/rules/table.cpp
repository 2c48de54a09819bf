#include "fold/rules/table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "fold/rules/boolean.hpp"
#include "fold/rules/float.hpp"
#include "fold/rules/integer.hpp"

namespace spur::fold::rules {
namespace {

template <size_t... kSizes>
constexpr auto join(const Rule (&... tables)[kSizes]) {
  std::array<Rule, (kSizes + ...)> joined;
  Rule* next = joined.data();
  ((next = std::copy_n(tables, kSizes, next)), ...);
  return joined;
}

constexpr auto kRules = join(kIntegerArithmetic, kBitwise, kLogical, kComparisons, kSelections,
                             kFloatArithmetic, kFloatFunctions);

// A constant expression counts as the one constant that it becomes.
constexpr uint32_t folded_size(const Pattern& pattern) {
  uint32_t size = 0;
  for (const Node* node = pattern.nodes; node != pattern.nodes + pattern.size; ++size)
    node = is_constant_expression(node) ? skip(node) : node + 1;
  return size;
}

static_assert(std::all_of(kRules.begin(), kRules.end(),
                          [](const Rule& rule) { return folded_size(rule.to) < rule.from.size; }),
              "folding ends only if every rule makes its expression smaller");

constexpr Summary summarize(const Pattern& pattern) {
  Summary summary = 0;
  Op previous = Op::Nop;
  bool is_seen[kVariableCount] = {};
  for (const Node* node = pattern.nodes + 1; node != pattern.nodes + pattern.size;
       node = skip(node)) {
    if (node->kind == Node::Operation)
      summary |= has_operation(node->op) | (node->op == previous ? kRepeatsOpcode : 0);
    previous = node->op;
    if (node->kind == Node::Literal) summary |= has_literal(node->value);
    if (node->kind == Node::Constant) summary |= kHasConstant;
    if (node->kind == Node::Any && std::exchange(is_seen[node->value], true))
      summary |= kRepeatsOperand;
  }
  return summary;
}

constexpr Op root_of(uint32_t rule) { return kRules[rule].from.nodes[0].op; }

// A counting sort by opcode.
struct Index {
  constexpr Index() {
    for (const Rule& rule : kRules) ++starts[raw(rule.from.nodes[0].op)];
    for (uint32_t op = 1; op <= kOpLimit; ++op) starts[op] += starts[op - 1];
    for (uint32_t i = kRules.size(); i-- > 0;) {
      const Summary summary = summarize(kRules[i].from);
      candidates[--starts[raw(root_of(i))]] = {summary, std::bit_floor(summary), i};
    }
    for (uint32_t i = kRules.size() - 1; i > 0; --i) {
      if (root_of(candidates[i - 1].rule) == root_of(candidates[i].rule))
        candidates[i - 1].wanted_from_here |= candidates[i].wanted_from_here;
    }
  }

  uint16_t starts[kOpLimit + 1] = {};
  Candidate candidates[kRules.size()] = {};
};

constexpr Index kIndex;

}  // namespace

std::span<const Rule> all_rules() { return kRules; }

std::span<const Candidate> candidates_for(Op op) {
  if (raw(op) >= kOpLimit) return {};
  return {kIndex.candidates + kIndex.starts[raw(op)],
          kIndex.candidates + kIndex.starts[raw(op) + 1]};
}

}  // namespace spur::fold::rules
