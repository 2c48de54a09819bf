// Tables of variants, in CSV or JSON. docs/specializing.md gives the forms.
#pragma once

#include "spur/specialize.hpp"

namespace spur::cli {

// Throws a Failure that names the file and the place.
std::vector<Variant> read_variant_table(const std::string& path);

}  // namespace spur::cli
