// Passes that change where resources are bound and how arrays of them are indexed.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

bool switch_descriptor_set(ir::Module& module, uint32_t from, uint32_t to);

// Raises binding numbers, as little as possible and keeping their order, until no entry point uses
// two variables at one binding. A sampler gives way to an image.
bool resolve_binding_conflicts(ir::Module& module);

enum class OnObstacle : uint8_t { Refuse, Skip };

// Makes one-dimensional arrays of arrays of arrays of resources.
bool flatten_descriptor_arrays(ir::Module& module, OnObstacle on_obstacle);

// Turns each access to a descriptor array with a variable index into a switch over constant ones.
bool switch_on_descriptor_indexes(ir::Module& module);

}  // namespace spur::passes
