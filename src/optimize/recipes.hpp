// The pipelines behind -O, -Os and --legalize-hlsl.
#pragma once

#include "passes/pass.hpp"

namespace spur {

bool optimize_for_speed(PassContext& context);
bool optimize_for_size(PassContext& context);
bool legalize_hlsl(PassContext& context);

}  // namespace spur
