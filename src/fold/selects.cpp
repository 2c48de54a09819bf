// Selections, of values of any type.
#include "analysis/inst_effects.hpp"
#include "fold/rewrites.hpp"
#include "fold/rules/apply.hpp"

namespace spur::fold {

using namespace ir;

Inst fold_select(Select select, const FloatPolicy& policy) {
  const Inst condition = select.condition();
  if (select.if_true() == select.if_false() || select.if_false().is_undef())
    return select.if_true();
  if (select.if_true().is_undef()) return select.if_false();
  if (const auto bits = splat_bits(condition)) return *bits ? select.if_true() : select.if_false();
  if (const Inst result = rules::apply_any(select, policy)) return result;

  const Inst scalar = splatted_scalar(condition);
  if (scalar && select.module().features.is_at_least(4))
    return rewritten(select, Op::Select, {scalar, select.if_true(), select.if_false()});

  const std::optional<Numbers> mask =
      condition.is_constant() ? numbers_of(condition) : std::nullopt;
  if (!mask) return {};
  OperandList operands = {select.if_true(), select.if_false()};
  for (uint32_t lane = 0; lane < mask->rows; ++lane)
    operands.push_back(literal(mask->lanes[lane] != 0 ? lane : mask->rows + lane));
  return rewritten(select, Op::VectorShuffle, operands);
}

Inst fold_into_select(Inst inst, Select select, const FloatPolicy& policy) {
  if (!select.if_true().is_constant() || !select.if_false().is_constant()) return {};
  const Type type = inst.type();
  if (!type || !can_select(type) || inst.has(Trait::OtherDecoration, Trait::FastMathMode))
    return {};
  const Inst condition = select.condition();
  if (condition.type().has_unknown_lanes()) return {};
  const bool fits_condition =
      condition.type().is_vector()
          ? effects(inst.op()).has(Effect::Lanewise) && type.lanes() == condition.type().lanes()
          : type.is_scalar() || inst.module().features.is_at_least(4);
  // A choice between Booleans becomes logic, so it needs neither the select nor new constants.
  if (!fits_condition || !(select.has_one_use() || type == condition.type())) return {};

  const auto evaluate_with = [&](Inst arm) {
    Vec<Inst> arguments;
    bool is_known = true;
    inst.for_each_id([&](Inst operand) {
      arguments.push_back(operand == select ? arm : operand);
      is_known &= arguments.back().is_constant();
    });
    return is_known ? evaluate_constant(inst, arguments, policy) : Inst();
  };
  const Inst if_true = evaluate_with(select.if_true());
  const Inst if_false = if_true ? evaluate_with(select.if_false()) : Inst();
  return if_false ? rewritten(inst, Op::Select, {condition, if_true, if_false}) : Inst();
}

}  // namespace spur::fold
