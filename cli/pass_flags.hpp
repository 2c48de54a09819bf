// The flags that name passes, on the command line and in -Oconfig files.
#pragma once

#include "options.hpp"
#include "spur/optimize.hpp"

namespace spur::cli {

// Appends each pass to `pipeline` as it is parsed.
FlagFamily pass_flags(Pipeline& pipeline);

// Every pass with its argument and summary.
std::string list_passes();

}  // namespace spur::cli
