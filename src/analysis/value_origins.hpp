// Finds the memory that a value is a copy of.
#pragma once

#include <functional>

#include "ir/ops.hpp"

namespace spur::ir {

// A part of a variable. An index is a literal if it is known, and else the id that holds it.
struct Place {
  using Path = Vec<Operand, 8>;

  explicit operator bool() const { return static_cast<bool>(variable); }
  bool operator==(const Place& other) const;
  // Null if the path does not fit the variable's type.
  Type type() const;

  Variable variable;
  Path path;
};

// Null unless `pointer` is a variable or an undecorated access chain into one.
Place place_of(Inst pointer);

struct OriginRules {
  // Every load on the way must pass.
  std::function<bool(Load)> accept;
  // Optional. The input of a phi or a select to go on with, or null.
  std::function<Inst(Inst)> choose;
};

// The place that `value` equals, or null. It may have another layout, and more elements after those
// of `value`. Front ends convert between layouts element by element, which this sees through. Each
// step takes one from `budget`.
Place origin_of(Inst value, const OriginRules& rules, uint32_t& budget);

}  // namespace spur::ir
