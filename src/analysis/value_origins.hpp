// Finds the memory that a value is a copy of.
#pragma once

#include <functional>

#include "ir/ops.hpp"

namespace spur::ir {

// A part of a variable, or of what a buffer's address points to. An index is a literal if it is
// known, and else the id that holds it.
struct Place {
  using Path = Vec<Operand, 8>;

  explicit operator bool() const { return static_cast<bool>(root); }
  bool operator==(const Place& other) const;
  StorageClass storage() const { return root.type().storage(); }
  Type root_type() const { return root.type().pointee(); }
  // Null if the path does not fit the root's type.
  Type type() const;

  Inst root;
  Path path;
  bool is_non_uniform = false;  // A pointer to it needs that decoration.
};

// Null unless `pointer` is such a root, or an access chain into one with at most NonUniform.
Place place_of(Inst pointer);

// Whether OpBitcast turns the one into the other lane by lane.
bool have_same_lane_bits(Type a, Type b);

struct OriginRules {
  // Every load on the way must pass.
  std::function<bool(Load)> accept;
  // Optional. The input of a phi or a select to go on with, or null.
  std::function<Inst(Inst)> choose;
};

// The place that `value` equals, or null. It may have another layout, other types for the same
// bits, and more elements after those of `value`. Front ends convert between layouts element by
// element, which this sees through. Each step takes one from `budget`.
Place origin_of(Inst value, const OriginRules& rules, uint32_t& budget);

}  // namespace spur::ir
