#pragma once

#include <span>

#include "spirv-tools/libspirv.hpp"

namespace spur::compat {

// As spvBinaryParse(). Either callback may be empty.
spv_result_t parse(spv_const_context context, std::span<const uint32_t> words,
                   const spvtools::HeaderParser& on_header,
                   const spvtools::InstructionParser& on_instruction, spv_diagnostic* diagnostic);

}  // namespace spur::compat
