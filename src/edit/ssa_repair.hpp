// Restores the rules on where a value may be used, after edits that moved code or added edges.
#pragma once

#include "ir/inst.hpp"

namespace spur::ir {

// Mends every use that its definition no longer dominates. On the new paths, which must not really
// reach the use, the value is undefined. Pointers and images, which cannot pass through a phi, are
// computed again.
void repair_dominance(Function function);

// Repeats each pairing of an image with a sampler, and each load of either, in the blocks that use
// it.
bool localize_image_handles(Function function);

}  // namespace spur::ir
