// Finds the local variables whose every part is stored once, and that are otherwise only loaded.
#pragma once

#include <vector>

#include "analysis/cfg.hpp"
#include "analysis/value_origins.hpp"

namespace spur::passes {

// One store, which may stand in loops that each step through a whole array.
struct Fill {
  ir::Store store;
  decltype(ir::Place::path) path;  // An id is the counter of such a loop.
  ir::Inst begin;                  // The store, or the branch into its loops.
  ir::Inst end;                    // The store, or the block after its loops.
};

struct Filling {
  ir::Variable variable;
  std::vector<Fill> fills;  // Sorted by path. None if the initializer is all.
  // Many front ends first set every variable to zero, by this store or by an initializer.
  ir::Store clearing;

  bool overwrites_constant() const {
    return clearing || (variable.initializer() && !fills.empty());
  }
};

// A constant may be stored to its part several times, and so may have several fills.
std::optional<Filling> find_filling(ir::Variable variable);

}  // namespace spur::passes
