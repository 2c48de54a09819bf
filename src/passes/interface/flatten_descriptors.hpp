#pragma once

#include "ir/module.hpp"

namespace spur::passes {

enum class OnObstacle : uint8_t { Refuse, Skip };

// Makes one-dimensional arrays of arrays of arrays of resources.
bool flatten_descriptor_arrays(ir::Module& module, OnObstacle on_obstacle);

}  // namespace spur::passes
