#include "optimize/pass_table.hpp"

namespace spur {

std::span<const PassInfo> recipe_rows() { return {}; }

}  // namespace spur
