#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Finds local arrays and structs that hold one of several copies of memory that does not change, as
// after `light = is_sun ? sun : lights[i]`. Each is replaced by a few scalar variables that note
// where the copy came from, and is read from there, through a switch if indexes cannot choose.
// The caller then calls localize_image_handles().
bool propagate_chosen_copies(ir::Function function);

}  // namespace spur::passes
