// The disassembler's short way, for a module without unknown instructions and undefined ids, and
// for text without color or comments.
#pragma once

#include "text/friendly_names.hpp"

namespace spur::text {

// The same text as InstPrinter::print() and a line break give for each instruction.
void print_lines(const binary::View& view, const FriendlyNames* names, uint32_t column,
                 TextBuffer& out);

}  // namespace spur::text
