#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// In GLSL only the members of a block itself can have an offset, so a cross-compiler cannot spell a
// gap in a struct that lies inside a buffer.
enum class NestedStructs : uint8_t { Shrink, KeepTheirLayout };

// Removes the struct members that a shader never accesses. The others keep their offsets, and a
// struct that is part of a stage interface or is used as a whole keeps all of its members.
bool remove_dead_members(ir::Module& module, NestedStructs nested);

}  // namespace spur::passes
