// Converts a value between two aggregate types that differ only in their decorations.
#pragma once

#include "ir/builder.hpp"

namespace spur::ir {

// False also where the conversion would be unreasonably large.
bool can_convert_layout(Type from, Type to);
Inst convert_layout(Inst value, Type to, const Builder& builder);

}  // namespace spur::ir
