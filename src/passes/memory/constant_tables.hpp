#pragma once

#include "ir/side_table.hpp"
#include "passes/memory/fillings.hpp"

namespace spur::passes {

// The local variables of one function that only ever hold a constant, one for each constant.
class ConstantTables {
 public:
  explicit ConstantTables(ir::Module& module) : holder_of_(module) {}

  static bool is_table(Filling& filling);
  // Makes the constant its initializer, or replaces it by an equal table. True if that is a change.
  bool add(const Filling& filling);
  bool contains(ir::Variable variable) const {
    return variable.initializer() && holder_of_[variable.initializer()] == variable;
  }

 private:
  ir::SideTable<ir::Variable> holder_of_;
};

}  // namespace spur::passes
