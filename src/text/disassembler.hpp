#pragma once

#include "spur/text.hpp"
#include "text/text_buffer.hpp"

namespace spur::text {

// As spur::disassemble(), for a caller that has no use for a std::string. Throws a Failure.
TextBuffer disassemble(std::span<const uint32_t> module, const DisassembleOptions& options);

}  // namespace spur::text
