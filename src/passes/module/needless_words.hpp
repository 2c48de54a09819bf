// Removes what a module spells out although it holds anyway, or bears on nothing.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

// The declaration of each extension that the module's version of SPIR-V has taken over.
bool remove_core_extensions(ir::Module& module);

// Empty masks of memory and image operands, and in a kernel the alignment that a type has anyway.
bool remove_default_operands(ir::Module& module);

// The offsets and strides of a shader's types that lie in no buffer, which front ends leave on the
// types of local copies.
bool remove_unused_layouts(ir::Module& module);

}  // namespace spur::passes
