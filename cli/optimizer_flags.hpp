// The flags that bind every pass.
#pragma once

#include "options.hpp"
#include "spur/optimize.hpp"

namespace spur::cli {

void declare_optimizer_flags(Options& options, OptimizeOptions& settings);

}  // namespace spur::cli
