#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// Removes the struct members that a shader never accesses. The others keep their offsets, and a
// struct that is part of a stage interface or is used as a whole keeps all of its members.
bool remove_dead_members(ir::Module& module);

}  // namespace spur::passes
