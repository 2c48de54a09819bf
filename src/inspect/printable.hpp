#pragma once

#include <string>
#include <string_view>

namespace spur::inspect {

// A module's text as one line of UTF-8 that is safe on a terminal: control characters and stray
// bytes are spelled out, as in \n and \x1b.
std::string printable(std::string_view text);

// The same for several lines: LF, CRLF and tabs stay.
std::string printable_lines(std::string_view text);

}  // namespace spur::inspect
