// Poison is what an unset variable holds, and what an operation gives outside its domain. A branch
// on it is undefined behaviour, and only a phi or a select can leave it behind.
#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// OpUndef counts as poison, since it stands for unset variables too.
bool may_be_poison(Inst value);

// Two tests, joined by "and" or by "or".
struct Junction {
  Inst first;
  Inst second;
};

// The tests that must both come out as `outcome` if `test` does. Where the second may be poison,
// they are joined by a select.
std::optional<Junction> junction_of(Inst test, bool outcome);

}  // namespace spur::ir
