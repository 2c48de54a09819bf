#include "passes/interface/stage_variables.hpp"

#include "edit/declarations.hpp"
#include "semantics/locations.hpp"
#include "semantics/storage.hpp"
#include "support/failure.hpp"

namespace spur::passes {

using namespace ir;

// A block may carry the decoration on its members instead.
static bool is_per_patch(Variable variable) {
  return variable.value_type().without_arrays().has(Trait::MemberPerPatch) ||
         variable.decoration(Decoration::Patch);
}

bool is_per_vertex(Variable variable, ExecutionModel model) {
  return variable.value_type().is_array() &&
         is_arrayed(model, variable.storage(), is_per_patch(variable),
                    static_cast<bool>(variable.decoration(Decoration::PerVertexKHR)));
}

Vec<StageVariable> stage_variables(Module& module) {
  enum class Arrayed : uint8_t { Unknown, No, Yes };
  SideTable<Arrayed> arrayed(module);
  Vec<StageVariable> found;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    entry_point.for_each_id([&](Inst listed) {
      const auto variable = listed.as<Variable>();
      if (!variable || !connects_stages(variable.storage()) || variable.has(Trait::BuiltIn) ||
          variable.initializer())
        return;
      const bool per_vertex = is_per_vertex(variable, entry_point.model());
      const Arrayed here = per_vertex ? Arrayed::Yes : Arrayed::No;
      if (arrayed[variable] == Arrayed::Unknown) {
        found.push_back({variable, per_vertex});
      } else if (arrayed[variable] != here) {
        fail(ErrorKind::InvalidModule, "{} is per-vertex for only some entry points",
             describe(variable));
      }
      arrayed.set(variable, here);
    });
  }
  return found;
}

}  // namespace spur::passes
