// Replaces an instruction that has a run-time index by a switch over that index.
#pragma once

#include <functional>

#include "ir/builder.hpp"

namespace spur::ir {

// Puts what the instruction does for one element before `end`, and gives the counterpart of it.
using MakeCase = std::function<Inst(uint32_t element, Inst end)>;

// An index out of range is undefined behaviour, so the last element serves as the default. The
// caller then calls localize_image_handles(), since the block has been split.
void switch_on_index(Inst inst, Inst index, uint32_t length, const MakeCase& make_case);

}  // namespace spur::ir
