// The validator's flags, for every command that validates.
#pragma once

#include "options.hpp"
#include "spur/validate.hpp"

namespace spur::cli {

// Leaves out --max-id-bound, which means more to a command that makes ids.
void declare_validator_flags(Options& options, ValidateOptions& settings);

}  // namespace spur::cli
