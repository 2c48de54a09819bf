// Finds the loops of a kernel, whose control flow need not be structured.
#pragma once

#include <vector>

#include "analysis/cfg.hpp"

namespace spur::ir {

// A cycle with one way in, one back edge, and one block that every way out leads to.
struct NaturalLoop {
  Block header;
  Block latch;
  Block exit;
  Vec<Block, 4> exiting;  // The blocks inside that branch to `exit`.
};

// Outer loops first. Leaves out those that hold a cycle of any other shape.
std::vector<NaturalLoop> find_natural_loops(const Cfg& cfg);

}  // namespace spur::ir
