#pragma once

#include "analysis/built_in_ranges.hpp"
#include "passes/scalar/simplify.hpp"

namespace spur::passes {

// Uses what is known of integers and Booleans to decide comparisons and branches, to drop clamps,
// masks and cases that do nothing, and to turn signed divisions into shifts. The branches that it
// decides are left for simplify() to remove.
SimplifyResult fold_by_ranges(ir::Function function, ir::BuiltInRanges& built_ins);

}  // namespace spur::passes
