#include "optimize/recipes.hpp"

#include "optimize/pass_table.hpp"

namespace spur {
namespace {

constexpr PassInfo kRows[] = {
    {"-O", "Optimize for speed: inline every call, then simplify and remove what is dead.",
     optimize_for_speed},
};

}  // namespace

std::span<const PassInfo> recipe_rows() { return kRows; }

}  // namespace spur
