// The files that hold one module's variants, and their index.
#pragma once

#include "build_outputs.hpp"

namespace spur::cli {

// Writes them beside `path`, which is where a single result would go. Returns the index's path.
std::string write_variants(const VariantSet& set, const std::string& path, BuildOutputs& outputs);

}  // namespace spur::cli
