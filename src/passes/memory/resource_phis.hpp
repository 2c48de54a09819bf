#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Removes the phis of images and pointers whose inputs all name one resource, by naming it again.
bool resolve_resource_phis(ir::Function function);

}  // namespace spur::passes
