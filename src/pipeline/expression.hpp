#pragma once

#include "ir/inst.hpp"

namespace spur::pipeline {

// Whether the expression has at most `limit` parts, which are all leaves or operations.
template <typename IsLeaf, typename IsOperation>
bool consists_of(ir::Inst value, uint32_t limit, IsLeaf&& is_leaf, IsOperation&& is_operation) {
  Vec<ir::Inst> parts = {value};
  for (uint32_t done = 0; done < parts.size(); ++done) {
    const ir::Inst part = parts[done];
    if (is_leaf(part)) continue;
    if (part.is_global() || part.operand_count() > limit || !is_operation(part)) return false;
    part.for_each_id([&](ir::Inst operand) {
      if (!parts.contains(operand)) parts.push_back(operand);
    });
    if (parts.size() > limit) return false;
  }
  return true;
}

}  // namespace spur::pipeline
