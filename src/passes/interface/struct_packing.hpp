#pragma once

#include "ir/module.hpp"

namespace spur::passes {

enum class PackingRule : uint8_t { Std140, Std430, HlslCbuffer, Scalar };

// Gives the members of the structs called `name` the lowest offsets that the rule allows. Strides
// and the layout of nested structs stay. Fails if there is no such struct.
bool pack_struct(ir::Module& module, std::string_view name, PackingRule rule);

}  // namespace spur::passes
