#include "pipeline/steady.hpp"

#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "edit/declarations.hpp"
#include "pipeline/expression.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

constexpr uint32_t kMostParts = 64;

bool is_steady_variable(Variable variable, ExecutionModel model) {
  if (variable.storage() != StorageClass::Input)
    return holds_descriptors(variable.storage()) ||
           variable.storage() == StorageClass::PushConstant;
  if (const auto built_in = decoration_value(variable, Decoration::BuiltIn))
    return is_same_within_primitive(static_cast<BuiltIn>(*built_in), model);
  // These see a whole primitive. A block of built-ins is steady only if it is one of its vertices.
  return one_of(model, ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation,
                ExecutionModel::Geometry) &&
         !variable.value_type().has(Trait::BuiltIn);
}

// Anything that changed it during the draw would race with this load.
bool reads_unwritable_buffer(Load load) {
  const auto buffer = root_of(load.pointer()).as<Variable>();
  if (!buffer || !is_plain_access(load) || is_coherent(load.pointer())) return false;
  const Type block = buffer.value_type().without_arrays();
  uint32_t unwritable = 0;
  for (const Annotation annotation : block.annotations())
    unwritable += annotation.kind() == Decoration::NonWritable;
  return buffer.decoration(Decoration::NonWritable) ||
         (block.is_struct() && unwritable == block.element_count());
}

bool follows_from_operands(Inst inst) {
  if (const auto load = inst.as<Load>())
    return is_read_only_load(load) || reads_unwritable_buffer(load);
  return effects_of(inst).is_pure() && !inst.is(Op::Phi, Op::Undef, Op::FunctionParameter);
}

}  // namespace

bool is_steady(Inst value, ExecutionModel model) {
  const auto is_leaf = [&](Inst part) {
    if (const auto variable = part.as<Variable>()) return is_steady_variable(variable, model);
    return effects(part.op()).has(Effect::IsConstant, Effect::IsSpecConstant);
  };
  return consists_of(value, kMostParts, is_leaf, follows_from_operands);
}

}  // namespace spur::pipeline
