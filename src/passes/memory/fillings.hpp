// Finds the local variables that are filled by plain stores, and otherwise only loaded.
#pragma once

#include <vector>

#include "analysis/cfg.hpp"
#include "analysis/value_origins.hpp"

namespace spur::passes {

// One store, which may stand in loops that each step through a whole array.
struct Fill {
  ir::Store store;
  ir::Place::Path path;      // An id is the counter of such a loop.
  ir::Inst begin;            // The store, or the branch into its loops.
  ir::Inst end;              // The store, or the block after its loops.
  ir::Block outermost_loop;  // Its header, or null.
};

struct Filling {
  ir::Variable variable;
  std::vector<Fill> fills;  // None if the initializer is all.
};

std::optional<Filling> find_filling(ir::Variable variable);

// Whether two fills store some part that is the same.
bool overlap(const Fill& a, const Fill& b);

// Takes those of the first part at `level` off `fills`, which are sorted by path.
std::span<const Fill> take_part(std::span<const Fill>& fills, uint32_t level);

// Sorts the fills by path, and says whether they store each part of the type once. A constant may
// be stored to its part several times.
bool sort_into_cover(std::span<Fill> fills, ir::Type type);

}  // namespace spur::passes
