// The files that --out-dir stands for.
#pragma once

#include "batch.hpp"

namespace spur::cli {

// Gives each file's output, and makes their folders. Throws a Failure, before it makes any, if an
// output would take the place of another, or of another file's input.
std::vector<std::string> prepare_outputs(std::span<const BatchFile> files,
                                         const std::string& folder);

}  // namespace spur::cli
