// Passes that change how buffers are laid out and addressed.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

enum class PackingRule : uint8_t { Std140, Std430, HlslCbuffer, Scalar };

// Gives the members of the structs called `name` the lowest offsets that the rule allows. Strides
// and the layout of nested structs stay. Fails if there is no such struct.
bool pack_struct(ir::Module& module, std::string_view name, PackingRule rule);

// Makes the pointers into explicitly laid-out memory untyped, as in SPV_KHR_untyped_pointers. A
// storage class stays typed if any instruction that uses it needs that.
bool convert_to_untyped_pointers(ir::Module& module);

}  // namespace spur::passes
