#pragma once

#include "ir/inst.hpp"

namespace spur::passes {

// Removes the phis of images and pointers whose inputs all name one resource, by naming it again.
// A phi of an aggregate that holds resources becomes one for each element.
bool resolve_resource_phis(ir::Function function);

// Keeps in variables the images and samplers that are still chosen by a phi, which none may be.
bool spill_resource_phis(ir::Module& module);

}  // namespace spur::passes
