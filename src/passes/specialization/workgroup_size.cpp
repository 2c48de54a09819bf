#include "passes/specialization/workgroup_size.hpp"

#include "edit/declarations.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// The constant that overrides the size of every entry point, or null.
Inst find_built_in_size(Module& module) {
  for (const Inst global : module.globals()) {
    if (global.has(Trait::BuiltIn) && !is_global_variable(global) &&
        decoration_value(global, Decoration::BuiltIn) == raw(BuiltIn::WorkgroupSize))
      return global;
  }
  return {};
}

}  // namespace

bool has_empty_workgroup(Module& module) {
  bool found = false;
  const auto look_at = [&](Inst size) { found |= index_value(size) == 0U; };
  if (const Inst built_in = find_built_in_size(module)) {
    built_in.for_each_id(look_at);
    return found;
  }
  for (const auto declaration : module.section<ModeDeclaration>(Section::ExecutionModes)) {
    if (declaration.mode() == ExecutionMode::LocalSizeId) declaration.for_each_id(look_at);
  }
  return found;
}

void spell_out_workgroup_sizes(Module& module) {
  constexpr uint32_t kDimensions = 3;
  const Inst built_in = find_built_in_size(module);
  if (built_in && (!built_in.is(Op::ConstantComposite) || built_in.operand_count() != kDimensions))
    return;
  for (const auto declaration : module.section<ModeDeclaration>(Section::ExecutionModes)) {
    const bool has_ids = declaration.mode() == ExecutionMode::LocalSizeId;
    if (!has_ids && !(built_in && declaration.mode() == ExecutionMode::LocalSize)) continue;
    OperandList operands = {declaration.function(), literal(ExecutionMode::LocalSize)};
    for (uint32_t i = 0; i < kDimensions; ++i) {
      const Inst size =
          built_in ? built_in.operand(i) : declaration.operand(ModeDeclaration::kFirstArgument + i);
      if (const std::optional<uint32_t> value = index_value(size))
        operands.push_back(literal(*value));
    }
    if (operands.size() == ModeDeclaration::kFirstArgument + kDimensions)
      declaration.rewrite(Op::ExecutionMode, operands);
  }
}

}  // namespace spur::passes
