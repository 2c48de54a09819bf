// Passes that change where resources are bound.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

bool switch_descriptor_set(ir::Module& module, uint32_t from, uint32_t to);

// Raises binding numbers, as little as possible and keeping their order, until no entry point uses
// two variables at one binding. A sampler gives way to an image.
bool resolve_binding_conflicts(ir::Module& module);

}  // namespace spur::passes
