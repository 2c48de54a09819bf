// The SAMPLER declaration.
#pragma once

#include "amber/words.hpp"
#include "spur/execute.hpp"

namespace spur::cli::amber {

// Reads what follows the sampler's name. The result has no slot yet.
BoundSampler parse_sampler(Words& words);

}  // namespace spur::cli::amber
