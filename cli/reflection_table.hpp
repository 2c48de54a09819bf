// A reflection or a merged layout, for people.
#pragma once

#include "spur/reflect.hpp"

namespace spur::cli {

// Of one entry point, or of all if the name is empty.
std::string to_table(const Reflection& reflection, std::string_view entry_point);

// Without its conflicts.
std::string to_table(const MergedLayout& layout);

}  // namespace spur::cli
