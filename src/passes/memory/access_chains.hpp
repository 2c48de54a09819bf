#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Makes one access chain of a chain whose base is another.
bool combine_access_chains(ir::Function function);

// Turns accesses to local variables through constant indexes into whole loads and stores with
// OpCompositeExtract and OpCompositeInsert.
bool convert_local_access_chains(ir::Function function);

// Replaces a load of a read-only struct or array by loads of its elements, if they are only
// extracted and the share of them that is used is below `threshold`.
bool reduce_load_size(ir::Function function, double threshold);

}  // namespace spur::passes
