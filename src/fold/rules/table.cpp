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
                             kFloatArithmetic, kFloatFunctions, kMatrices);

// A constant expression counts as the one constant that it becomes.
constexpr uint32_t folded_size(const Pattern& pattern) {
  uint32_t size = 0;
  for (const Node* node = pattern.nodes; node != pattern.nodes + pattern.size; ++size)
    node = is_constant_expression(node) ? skip(node) : node + 1;
  return size;
}

constexpr auto count_scalings(const Pattern& pattern) {
  return std::ranges::count_if(pattern.nodes, &Node::is_scaling);
}

constexpr bool makes_progress(const Rule& rule) {
  return std::pair(folded_size(rule.to), count_scalings(rule.to)) <
         std::pair(uint32_t{rule.from.size}, count_scalings(rule.from));
}

static_assert(std::all_of(kRules.begin(), kRules.end(), makes_progress),
              "folding ends only if every rule makes its expression smaller, or scales less often");

constexpr Summary summarize(const Pattern& pattern, const Index& index) {
  Summary summary = 0;
  Op previous = Op::Nop;
  bool is_seen[kVariableCount] = {};
  for (const Node* node = pattern.nodes + 1; node != pattern.nodes + pattern.size;
       node = skip(node)) {
    if (node->kind == Node::Operation)
      summary |= index.has_operation(node->op) | (node->op == previous ? kRepeatsOpcode : 0);
    previous = node->op;
    if (node->kind == Node::Literal) summary |= has_literal(node->value);
    if (node->kind == Node::Constant) summary |= kHasConstant;
    if (node->kind == Node::Any && std::exchange(is_seen[node->value], true))
      summary |= kRepeatsOperand;
  }
  return summary;
}

constexpr InnerSummary summarize_inner(const Pattern& pattern) {
  InnerSummary summary = 0;
  int outer_uses[kVariableCount] = {};
  int inner_uses[kVariableCount] = {};
  const auto is_variable = [](Node node) { return one_of(node.kind, Node::Any, Node::Constant); };
  for (const Node* node = pattern.nodes + 1; node != pattern.nodes + pattern.size;
       node = skip(node)) {
    if (is_variable(*node)) ++outer_uses[node->value];
    for (const Node* inner = node + 1; inner != skip(node); inner = skip(inner)) {
      if (one_of(inner->kind, Node::Constant, Node::Literal)) summary |= kHasInnerConstant;
      if (is_variable(*inner)) ++inner_uses[inner->value];
    }
  }
  for (uint32_t i = 0; i < kVariableCount; ++i) {
    if (inner_uses[i] != 0 && inner_uses[i] + outer_uses[i] > 1) summary |= kRepeatsInnerOperand;
  }
  return summary;
}

constexpr void number_inner_opcodes(Index& index) {
  uint32_t count = 0;
  for (const Rule& rule : kRules) {
    for (const Node& node : std::span(rule.from.nodes).subspan(1, rule.from.size - 1)) {
      uint8_t& bit = index.opcodes[raw(node.op)].bit;
      if (node.kind == Node::Operation && bit == kUnwantedOpcodeBit)
        bit = kFirstOpcodeBit + count++ % (kUnwantedOpcodeBit - kFirstOpcodeBit);
    }
  }
}

struct Tables {
  Index index;
  std::array<Candidate, kRules.size()> candidates = {};
};

// A counting sort by opcode, which fills each opcode's run from its end.
constexpr Tables build_tables() {
  Tables tables;
  Index& index = tables.index;
  auto& candidates = tables.candidates;
  number_inner_opcodes(index);
  const auto entry_of = [&](const Rule& rule) -> OpcodeEntry& {
    return index.opcodes[raw(rule.from.nodes[0].op)];
  };
  for (const Rule& rule : kRules) ++entry_of(rule).candidate_count;
  uint16_t end = 0;
  for (OpcodeEntry& entry : index.opcodes)
    entry.first_candidate = end += std::exchange(entry.candidate_count, 0);

  for (uint32_t rule = kRules.size(); rule-- > 0;) {
    OpcodeEntry& entry = entry_of(kRules[rule]);
    const Summary summary = summarize(kRules[rule].from, index);
    const Summary later =
        entry.candidate_count++ != 0 ? candidates[entry.first_candidate].wanted_from_here : 0;
    candidates[--entry.first_candidate] = {summary, std::bit_floor(summary) | later, rule,
                                           summarize_inner(kRules[rule].from)};
  }
  return tables;
}

constexpr std::array kCandidates = build_tables().candidates;

constexpr Index build_index() {
  Index index = build_tables().index;
  index.candidates = kCandidates.data();
  return index;
}

std::string take_text(const Node*& next) {
  constexpr const char* kVariableNames[kVariableCount] = {"x", "y", "z", "w", "c1", "c2"};
  const Node node = *next++;
  if (node.kind == Node::Literal) return std::to_string(node.value);
  if (node.kind == Node::LaneWidth) return "width";
  if (node.kind != Node::Operation) return kVariableNames[node.value];
  const std::string_view name = grammar::name(node.op);
  std::string text(name.substr(name.starts_with("Op") ? 2 : 0));
  for (int i = 0; i < node.value; ++i) text.append(i == 0 ? "(" : ", ").append(take_text(next));
  return text + ')';
}

}  // namespace

constinit const Index kIndex = build_index();

std::span<const Rule> all_rules() { return kRules; }

std::string text_of(const Pattern& pattern) {
  const Node* first = pattern.nodes;
  return pattern.size == 0 ? "" : take_text(first);
}

std::string name_of(const Rule& rule) { return text_of(rule.from) + " -> " + text_of(rule.to); }

}  // namespace spur::fold::rules
