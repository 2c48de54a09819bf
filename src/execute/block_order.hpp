// The blocks of a function in structured order: each construct is contiguous, a continue construct
// comes last in its loop, and a merge block follows its construct.
#pragma once

#include <vector>

#include "binary/view.hpp"

namespace spur::execute {

struct Block {
  uint32_t label() const { return insts.front().result_id(); }
  const binary::InstView& terminator() const { return insts.back(); }
  // The OpLoopMerge or OpSelectionMerge, or null.
  const binary::InstView* merge() const;

  std::span<const binary::InstView> insts;  // From the label to the terminator.
};

// Leaves out the blocks that neither a branch nor a declaration reaches. Empty for a function
// without a body.
std::vector<Block> ordered_blocks(const binary::View& view, const binary::InstView& function);

// The labels that a terminator names, in the order of its operands.
std::vector<uint32_t> targets_of(const binary::View& view, const binary::InstView& terminator);

}  // namespace spur::execute
