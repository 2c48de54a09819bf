#pragma once

#include "passes/instrument/emitter.hpp"
#include "passes/instrument/layouts.hpp"

namespace spur::instrument {

// Lets `access` run only if `is_valid`, and otherwise gives zero for its result. Returns the place
// for code that runs instead of it. A second guard of one access lies inside the first.
// Afterwards, the function needs localize_image_handles().
Emitter guard(Inst access, Inst is_valid, const Layouts& layouts);

}  // namespace spur::instrument
