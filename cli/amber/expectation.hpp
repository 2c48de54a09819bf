// The EXPECT command.
#pragma once

#include <functional>

#include "amber/buffer.hpp"
#include "amber/names.hpp"

namespace spur::cli::amber {

// Looks at the buffers as they are when it is called. Says how they differ from what is expected,
// or gives an empty string.
using Expectation = std::function<std::string()>;

Expectation parse_expectation(Words& words, Names<Buffer>& buffers);

}  // namespace spur::cli::amber
