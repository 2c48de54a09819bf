#include "optimize/recipes.hpp"

#include "optimize/pass_table.hpp"

namespace spur {
namespace {

constexpr PassInfo recipe(std::string_view flag, std::string_view summary,
                          bool (*run)(PassContext&)) {
  return {.flag = flag, .summary = summary, .run = run, .kind = PassKind::Recipe};
}

constexpr PassInfo kRecipeRows[] = {
    recipe("-O", "Optimize for speed: inline calls, then simplify and remove what is dead.",
           optimize_for_speed),
    {.flag = "-Os",
     .summary = "Optimize for size: like -O, but inline and unroll only where that shrinks the "
                "module, and drop unused struct members and capabilities. The module never grows.",
     .run = optimize_for_size,
     .kind = PassKind::Recipe,
     .never_grows = true},
    recipe("--legalize-hlsl", "Turn an HLSL front end's literal output into valid Vulkan SPIR-V.",
           legalize_hlsl),
};

}  // namespace

std::span<const PassInfo> recipe_rows() { return kRecipeRows; }

}  // namespace spur
