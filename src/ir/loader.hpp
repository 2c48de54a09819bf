#pragma once

#include "binary/view.hpp"
#include "ir/module.hpp"

namespace spur::ir {

// Fills an empty module. The input need not be valid, but what would break the IR's invariants
// (undefined ids, broken block structure) throws a Failure.
void load(const binary::View& view, Module& module);

}  // namespace spur::ir
