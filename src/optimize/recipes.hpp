// The pipelines behind -O and its kin.
#pragma once

#include "passes/pass.hpp"

namespace spur {

bool optimize_for_speed(PassContext& context);

}  // namespace spur
