#pragma once

#include "ir/inst.hpp"

namespace spur::ir {

// Whether the function returns in more than one place, or from inside a construct.
bool has_early_return(Function function);

// Leaves the function with at most one return, outside all constructs. Returned values meet in a
// phi, so the caller checks that their type allows one. True if anything changed.
bool merge_returns(Function function);

}  // namespace spur::ir
