// In which trips two memory accesses can touch the same place.
#pragma once

#include <vector>

#include "analysis/scalar_evolution.hpp"

namespace spur::ir {

// A load or a store in a loop, with its subscripts taken apart.
struct LoopAccess {
  struct Subscript {
    int64_t step;
    std::optional<Affine> start;  // Empty if the subscript varies in some other way.
  };

  LoopAccess(Inst access, const Loop& loop);
  Inst pointer() const { return LoadOrStore(inst).pointer(); }
  bool writes() const { return inst.is(Op::Store); }

  Inst inst;
  Inst root;  // Null if it changes from trip to trip.
  std::vector<Subscript> subscripts;
};

// The loop's accesses to writable memory, in order. Empty if there are too many to compare in
// pairs, or if the loop has any other effect, which would forbid reordering it.
std::optional<std::vector<LoopAccess>> reorderable_accesses(const Loop& loop);

// A load or a store that nothing but this invocation's own accesses keep in place.
bool is_reorderable_access(Inst inst);

struct Dependence {
  enum class Kind : uint8_t { None, Distance, Unknown };
  bool operator==(const Dependence&) const = default;

  Kind kind;
  int64_t distance = 0;  // The trip of the second access less that of the first.
};

// The accesses are in one loop, or in two whose trips are matched; neither makes more than `trips`.
// Two loads never depend on each other.
Dependence dependence_between(const LoopAccess& first, const LoopAccess& second, int64_t trips);

}  // namespace spur::ir
