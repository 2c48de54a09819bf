// Edits of a module's capabilities and extensions that keep Module::features true.
#pragma once

#include "ir/module.hpp"

namespace spur::ir {

// Each declares it, unless the module has it already.
void require(Module& module, Capability capability);
void require(Module& module, Extension extension);

// False if the module did not declare it.
bool remove_extension(Module& module, Extension extension);
// Also gives up what only the removed ones implied.
void remove_capabilities(Module& module, const CapabilitySet& removed);

}  // namespace spur::ir
