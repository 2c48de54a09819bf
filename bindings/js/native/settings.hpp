// The options that several functions share. The defaults are those of the spur program.
#pragma once

#include "spur/optimize.hpp"
#include "values.hpp"

namespace spur::js {

// From the key "onWarning", and otherwise the console's.
std::function<void(std::string_view)> read_warner(Fields& fields);

struct Optimizing {
  explicit Optimizing(const val& options);

  std::optional<TargetEnv> env;  // If there is none, assembly may name its own version.
  OptimizeOptions settings;
};

}  // namespace spur::js
