// The C interface's names for the grammar's operand kinds and instruction sets.
#pragma once

#include "grammar/grammar.hpp"
#include "spirv-tools/libspirv.h"

namespace spur::compat {

spv_operand_type_t to_c(OperandKind kind);
spv_ext_inst_type_t to_c(ExtSet set);

}  // namespace spur::compat
