// The commands of the program. Each <name>_command.cpp defines `const Command <name>_command`, and
// the build lists them.
#pragma once

#include "options.hpp"

namespace spur::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  // Declares its options, parses them and does its work. It reports an error by throwing a Failure,
  // or an InputError if it has a place in a file.
  void (*run)(Options&);
};

}  // namespace spur::cli
