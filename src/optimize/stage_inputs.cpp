#include "optimize/stage_inputs.hpp"

#include <algorithm>

#include "edit/decoration_groups.hpp"
#include "ir/loader.hpp"
#include "optimize/pass_table.hpp"
#include "passes/interface/next_stage.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

constexpr std::string_view kEmptyList = "none";

std::string_view name_of(BuiltIn built_in) {
  return grammar::name(OperandKind::BuiltIn, raw(built_in));
}

void add_item(LiveInputs& live, std::string_view item) {
  if (!item.empty() && item[0] >= '0' && item[0] <= '9')
    return live.locations.push_back(parse_count(item));
  for (const BuiltIn built_in : passes::kOptionalBuiltIns) {
    if (item == name_of(built_in)) return live.built_ins.push_back(raw(built_in));
  }
  fail(ErrorKind::InvalidArgument,
       "'{}' is not a location, PointSize, ClipDistance or CullDistance", item);
}

std::unique_ptr<ir::Module> load_stage(std::span<const uint32_t> words) {
  auto module = std::make_unique<ir::Module>();
  ir::load(binary::View(words), *module);
  ir::flatten_decoration_groups(*module);
  return module;
}

}  // namespace

LiveInputs parse_live_inputs(std::string_view list) {
  LiveInputs live;
  if (list == kEmptyList) return live;
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = list.find(',', start);
    add_item(live, list.substr(start, end - start));
  }
  return live;
}

Result<LiveInputs> live_inputs(std::span<const uint32_t> words) {
  return catch_failures([&] { return passes::find_live_inputs(*load_stage(words)); });
}

Result<std::optional<std::string>> stage_mismatch(std::span<const uint32_t> module,
                                                  std::span<const uint32_t> next) {
  return catch_failures(
      [&] { return passes::find_stage_mismatch(*load_stage(module), *load_stage(next)); });
}

std::string dead_output_stores_flag(const LiveInputs& live) {
  std::string list;
  for (const uint32_t location : live.locations) list += fmt::format(",{}", location);
  for (const BuiltIn built_in : passes::kOptionalBuiltIns) {
    if (std::ranges::count(live.built_ins, raw(built_in)) != 0)
      list += fmt::format(",{}", name_of(built_in));
  }
  return fmt::format("--eliminate-dead-output-stores={}",
                     list.empty() ? kEmptyList : std::string_view(list).substr(1));
}

}  // namespace spur
