// Where a function's blocks go on the page: their order and their depth in structured control flow.
#pragma once

#include "binary/view.hpp"

namespace spur::text {

struct PlacedBlock {
  std::span<const binary::InstView> instructions;
  uint32_t depth;
};

// `body` runs from a function's first label up to its end, and need not be valid. Every block
// appears once; if they are reordered, those that nothing leads to come last.
Vec<PlacedBlock> lay_out_blocks(const binary::View& view, std::span<const binary::InstView> body,
                                bool reorder);

}  // namespace spur::text
