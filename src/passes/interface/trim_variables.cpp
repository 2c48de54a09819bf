#include "passes/interface/trim_variables.hpp"

#include <algorithm>
#include <map>

#include "analysis/legality.hpp"
#include "edit/declarations.hpp"
#include "passes/interface/stage_variables.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// How many leading elements are accessed; nothing if that cannot be told.
std::optional<uint32_t> used_prefix(StageVariable stage) {
  const uint32_t level = stage.is_per_vertex ? 1 : 0;
  uint32_t count = 1;
  for (const Use use : stage.variable.uses()) {
    if (is_declaration(use.user())) continue;
    const auto chain = use.user().as<AccessChain>();
    if (!chain || chain.index_count() <= level) return std::nullopt;
    const std::optional<uint32_t> index = index_value(chain.index(level));
    if (!index) return std::nullopt;
    count = std::max(count, *index + 1);
  }
  return count;
}

Type shortened(Type type, uint32_t count) {
  Module& module = type.module();
  if (type.is_array()) return array_of(type.element(0), module.uint_constant(count));
  OperandList members = type.raw_operands();
  members.resize(count);
  const Type result(module.add(Section::Globals, Op::TypeStruct, {}, members));
  Vec<Inst> kept;
  for (const Inst annotation : type.annotations()) {
    const bool is_of_member = is_member_decoration(annotation) || annotation.is(Op::MemberName);
    if (!is_of_member || Annotation(annotation).member() < count) kept.push_back(annotation);
  }
  while (!kept.empty()) {
    const Inst annotation = kept.pop();
    module.annotate(result, annotation.op(), annotation.raw_operands());
  }
  return result;
}

// With the inputs that no entry point lists.
Vec<StageVariable> candidates(Module& module) {
  Vec<StageVariable> found = stage_variables(module);
  for (const auto variable : module.section<Variable>(Section::Globals)) {
    if (variable.storage() == StorageClass::Input && !variable.is_used() &&
        !variable.has(Trait::BuiltIn))
      found.push_back({variable, false});
  }
  return found;
}

bool may_trim(StageVariable stage, bool vertex_only) {
  using enum ExecutionModel;
  const bool is_input = stage.variable.storage() == StorageClass::Input;
  // A member that is never read may still switch on sample shading.
  if (is_input && !may_delete_unused_variable(stage.variable)) return false;
  // Arrays must match between stages, so only those at the pipeline's two ends may shrink.
  const ExecutionModel outer_stage = is_input ? Vertex : Fragment;
  for (const Use use : stage.variable.uses()) {
    if (!use.user().is(Op::EntryPoint)) continue;
    const ExecutionModel model = EntryPoint(use.user()).model();
    if (model != Vertex && (vertex_only || !one_of(model, Fragment, Geometry, TessellationControl,
                                                   TessellationEvaluation)))
      return false;
    if (stage.type().is_array() && model != outer_stage) return false;
  }
  return stage.type().is_array() || stage.type().is_struct();
}

}  // namespace

bool trim_stage_variables(Module& module, StorageClass storage, bool vertex_only) {
  bool changed = false;
  std::map<std::pair<Handle, uint32_t>, Type> known;
  for (const StageVariable stage : candidates(module)) {
    const Type type = stage.type();
    if (stage.variable.storage() != storage || !may_trim(stage, vertex_only)) continue;
    const std::optional<uint32_t> count = used_prefix(stage);
    if (!count || *count >= type.element_count()) continue;
    Type& trimmed = known[{type.handle(), *count}];
    if (!trimmed) trimmed = shortened(type, *count);
    retype_variable(stage.variable, stage.is_per_vertex
                                        ? array_of(trimmed, stage.variable.value_type().length())
                                        : trimmed);
    changed = true;
  }
  return changed;
}

}  // namespace spur::passes
