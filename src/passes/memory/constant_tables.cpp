#include "passes/memory/constant_tables.hpp"

#include <algorithm>

#include "fold/constants.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// One instruction must hold the elements.
constexpr uint32_t kMaxFills = 1 << 15;

// The constant that the fills make of the part of `type` at `level`.
Inst assemble(std::span<const Fill> fills, Type type, uint32_t level = 0) {
  if (fills.front().path.size() == level) return fills.front().store.value();
  OperandList elements;
  while (!fills.empty())
    elements.push_back(assemble(take_part(fills, level), type.element(elements.size()), level + 1));
  return type.module().composite_constant(type, elements);
}

bool can_stand_for(Variable table, Variable other) {
  for (const Annotation annotation : table.annotations()) {
    const bool is_harmless =
        annotation.is_name() || annotation.kind() == Decoration::NonWritable ||
        (annotation.kind() == Decoration::RelaxedPrecision && other.has(Trait::RelaxedPrecision));
    if (!is_harmless) return false;
  }
  return table.type() == other.type() && !other.decoration(Decoration::Alignment);
}

}  // namespace

bool ConstantTables::is_table(Filling& filling) {
  const Type type = filling.variable.value_type();
  if (type.is_scalar() || !fold::has_constants(type) || filling.fills.size() > kMaxFills)
    return false;
  if (const Inst initializer = filling.variable.initializer())
    return filling.fills.empty() && initializer.is_constant();
  const auto is_constant = [](const Fill& fill) {
    return fill.store.value().is_constant() && !fill.outermost_loop;
  };
  return std::ranges::all_of(filling.fills, is_constant) && sort_into_cover(filling.fills, type);
}

// Before its store a part is undefined, so it may as well be the constant.
bool ConstantTables::add(const Filling& filling) {
  const Variable variable = filling.variable;
  const bool is_stored = !filling.fills.empty();
  if (is_stored) variable.append_operand(assemble(filling.fills, variable.value_type()));
  for (const Fill& fill : filling.fills) fill.store.erase();
  const Variable known = holder_of_[variable.initializer()];
  if (known && can_stand_for(known, variable)) {
    variable.replace_with(known);
    return true;
  }
  holder_of_.set(variable.initializer(), variable);
  return is_stored;
}

}  // namespace spur::passes
