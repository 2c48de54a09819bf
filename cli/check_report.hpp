// What the interpreter found, in words and as JSON.
#pragma once

#include "spur/check.hpp"

namespace spur::cli {

// The instruction and its source line, each on an indented line of its own.
std::string describe(const CodePlace& place, std::string_view label = "");

// With no line break at the end.
std::string describe(const RunFault& fault);

// Begins with the verdict.
std::string to_text(const CheckReport& report);
std::string to_json(const CheckReport& report);

}  // namespace spur::cli
