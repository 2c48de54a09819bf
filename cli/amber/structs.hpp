// The STRUCT declaration.
#pragma once

#include <array>

#include "amber/format.hpp"
#include "amber/names.hpp"

namespace spur::cli::amber {

// A buffer chooses the layout, so there is a format for each.
using Struct = std::array<Format, 2>;

// Reads what follows the struct's name.
Struct parse_struct(Words& words, Names<Struct>& structs);

}  // namespace spur::cli::amber
