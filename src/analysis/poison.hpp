// Poison is what an unset variable holds, and what an operation gives outside its domain. A branch
// on it is undefined behaviour, and only a phi or a select can leave it behind.
#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// OpUndef counts as poison, since it stands for unset variables too.
bool may_be_poison(Inst value);

}  // namespace spur::ir
