#include <algorithm>

#include "edit/declarations.hpp"
#include "edit/interface.hpp"
#include "edit/pointers.hpp"
#include "pipeline/link.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

// Whether a Private variable would serve a stage that reads its own output just as well.
bool can_be_private(const Varying& output, ExecutionModel model) {
  const Type type = output.variable.value_type();
  return one_of(model, ExecutionModel::Vertex, ExecutionModel::TessellationEvaluation,
                ExecutionModel::Geometry) &&
         !type.has(Trait::StorageOnly) && !type.without_arrays().is_struct() &&
         all_accesses(output.variable, [](Use use) {
           return is_store_target(use) || use.user().is(Op::Load, Op::EntryPoint);
         });
}

void make_private(Variable variable) {
  Module& module = variable.module();
  remove_annotations(variable, [](Inst annotation) {
    return Annotation(annotation).kind().value_or(Decoration::RelaxedPrecision) !=
           Decoration::RelaxedPrecision;
  });
  variable.set_word(0, raw(StorageClass::Private));
  retype_variable(variable, variable.value_type());
  propagate_storage_class(variable);
  if (!is_listed_in_interfaces(module, StorageClass::Private))
    remove_from_interfaces(module, [&](Inst listed) { return listed == variable; });
}

bool remove_unread(const Link& link, const Group& group, VariableReplacements& outputs,
                   VariableReplacements& inputs) {
  const auto can_go = [&](const Varying* output) {
    return !output->is_read || can_be_private(*output, link.outputs.entry_point.model());
  };
  if (group.has(&Varying::must_stay) || std::ranges::any_of(group.inputs, &Varying::is_read) ||
      !std::ranges::all_of(group.outputs, can_go))
    return false;
  for (const Varying* output : group.outputs) {
    if (output->is_read) {
      make_private(output->variable);
    } else {
      retire(*output, outputs);
    }
  }
  for (const Varying* input : group.inputs) retire(*input, inputs);
  return true;
}

bool remove_unread_groups(const Link& link) {
  VariableReplacements outputs(link.outputs.module);
  VariableReplacements inputs(link.inputs.module);
  bool changed = false;
  for (const Group& group : link.groups) changed |= remove_unread(link, group, outputs, inputs);
  outputs.commit();
  inputs.commit();
  return changed;
}

}  // namespace

bool prune(const Link& link) {
  if (remove_unread_groups(link)) return true;
  std::vector<bool> changes(link.groups.size());
  for (const auto& [place, signal] : link.signals) {
    if (!signal.is_kept()) changes[signal.group] = true;
    if (signal.twin) changes[link.signals.at(*signal.twin).group] = true;
  }
  std::vector<const Group*> groups;
  std::vector<Piece> pieces;
  for (size_t i = 0; i < link.groups.size(); ++i) {
    if (!changes[i]) continue;
    groups.push_back(&link.groups[i]);
    std::ranges::move(link.pieces_of(link.groups[i]), std::back_inserter(pieces));
  }
  if (!groups.empty()) rewrite(link, groups, pieces);
  return !groups.empty();
}

}  // namespace spur::pipeline
