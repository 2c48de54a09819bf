#include "passes/interface/split_stage_variables.hpp"

#include "edit/declarations.hpp"
#include "passes/interface/stage_variables.hpp"
#include "passes/interface/variable_splitter.hpp"
#include "semantics/locations.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// SPIR-V's universal limit.
constexpr size_t kMostGlobalVariables = 65'535;

// 0 unless it is made of numbers alone and has a known size.
uint32_t location_count(Type type) {
  uint64_t count = 1;
  for (; type.is_array() || type.is_matrix(); type = type.element(0))
    count = saturate(count * type.element_count());
  if (!type.lane_type().is_scalar()) return 0;
  return saturate(count * locations_taken(type.lane_type().width(), type.lanes()));
}

}  // namespace

bool split_stage_variables(Module& module) {
  VariableReplacements replacements(module);
  Vec<StageVariable> pending = stage_variables(module);
  size_t variable_count = pending.size();
  while (!pending.empty()) {
    const StageVariable stage = pending.pop();
    const Variable whole = stage.variable;
    const Type type = stage.type();
    const std::optional<uint32_t> location = decoration_value(whole, Decoration::Location);
    const uint32_t size = location_count(type);
    // An Offset places it in a transform feedback buffer, where it stays in one piece.
    if (!location || !(type.is_array() || type.is_matrix()) || size == 0 ||
        whole.decoration(Decoration::Offset))
      continue;
    if (size > kMostLocations)
      fail(ErrorKind::LimitExceeded, "{} has over {} locations", describe(whole), kMostLocations);
    variable_count += type.element_count() - 1;
    if (variable_count > kMostGlobalVariables)
      fail(ErrorKind::LimitExceeded, "splitting the inputs and outputs makes over {} variables",
           kMostGlobalVariables);
    VariableSplitter splitter(whole, stage.is_per_vertex);
    for (uint32_t index = 0; index < type.element_count(); ++index) {
      const Variable part = splitter.part(index);
      set_decoration_value(part, Decoration::Location,
                           *location + index * (size / type.element_count()));
      splitter.name(part, fmt::format("[{}]", index));
      replacements.add(whole, part);
      pending.push_back({part, stage.is_per_vertex});
    }
    splitter.redirect_accesses();
    replacements.retire(whole);
  }
  return replacements.commit();
}

}  // namespace spur::passes
