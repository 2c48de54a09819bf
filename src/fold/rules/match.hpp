// Matches a pattern against instructions.
#pragma once

#include "fold/rules/table.hpp"

namespace spur::fold::rules {

struct Match {
  // The root is the first of them.
  std::span<const ir::Inst> operations() const { return {matched, operation_count}; }

  ir::Inst variables[kVariableCount];
  ir::Inst matched[Pattern::kMaxNodes];
  uint32_t operation_count = 0;
};

Summary summarize_operands(ir::Inst inst);
InnerSummary summarize_inner_operands(ir::Inst inst);
// `found` starts out empty.
bool match(const Pattern& pattern, ir::Inst root, Match& found);

}  // namespace spur::fold::rules
