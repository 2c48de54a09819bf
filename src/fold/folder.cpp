#include "fold/folder.hpp"

#include "analysis/legality.hpp"
#include "fold/rewrites.hpp"
#include "fold/rules/apply.hpp"

namespace spur::fold {
namespace {

using namespace ir;

Inst evaluate_operands(Inst inst, const FloatPolicy& policy) {
  Vec<Inst> arguments;
  inst.for_each_id([&](Inst operand) { arguments.push_back(operand); });
  return evaluate_constant(inst, arguments, policy);
}

Inst fold_constant_operands(Inst inst, const FloatPolicy& policy) {
  for (const Slot& slot : inst.slots()) {
    if (slot.user == 0 || inst.at(slot.value).is_constant()) continue;
    const auto select = inst.at(slot.value).as<Select>();
    return select ? fold_into_select(inst, select, policy) : Inst();
  }
  return evaluate_operands(inst, policy);
}

Inst apply_rules(Inst inst, const FloatPolicy& policy) {
  Inst result;
  switch (inst.op()) {
    case Op::CompositeExtract: return fold_extract(Extract(inst));
    case Op::VectorShuffle: return regroup_lanes(inst);
    case Op::CompositeInsert:
      return inst.type().is_vector() ? regroup_lanes(inst) : fold_aggregate_insert(Insert(inst));
    case Op::CompositeConstruct:
      if ((result = fold_reassembly(inst))) return result;
      if (inst.type().is_matrix() && (result = fold_transposition(inst))) return result;
      return inst.type().is_vector() ? regroup_lanes(inst) : fold_aggregate_construct(inst);
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic: return fold_dynamic_index(inst);

    case Op::CopyObject: return fold_copy(inst);
    case Op::CopyLogical: return fold_logical_copy(inst);
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return fold_access_chain(AccessChain(inst));
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: return fold_pointer_step(inst);

    case Op::Bitcast: return fold_bitcast(inst);
    case Op::SConvert:
    case Op::UConvert:
    case Op::FConvert: return fold_conversion(inst, policy);

    case Op::Image: return fold_image(inst);
    case Op::Dot: return fold_dot(inst, policy);
    case Op::Select: return fold_select(Select(inst), policy);
    case Op::FMul:
      result = rules::apply_any(inst, policy);
      return result ? result : fold_multiply_by_splat(inst);
    case Op::FDiv:
      result = rules::apply_any(inst, policy);
      return result ? result : fold_divide_by_splat(inst, policy);
    default: break;
  }
  const grammar::Entry* entry = grammar::find(inst.op());
  if (entry && entry->op_class == OpClass::Image) return fold_constant_offset(inst);
  return rules::apply_any(inst, policy);
}

}  // namespace

Inst Folder::fold(Inst inst) const {
  Inst result = fold_constant_operands(inst, policy_);
  if (!result) result = apply_rules(inst, policy_);
  if (!result && inst.type().is_vector()) result = fold_splats(inst);
  if (!result || result == inst || may_replace(inst, result)) return result;
  // A copy is left to carry the decoration.
  return inst.is(Op::CopyObject) ? Inst() : rewritten(inst, Op::CopyObject, {result});
}

Inst Folder::evaluate(Inst inst, std::span<const Inst> arguments) const {
  return evaluate_constant(inst, arguments, policy_);
}

void absorb_precision(Inst inst, Inst inner) {
  if (!inst.has(Trait::RelaxedPrecision) || inner.has(Trait::RelaxedPrecision)) return;
  while (const Inst relaxed = inst.decoration(Decoration::RelaxedPrecision)) relaxed.erase();
}

}  // namespace spur::fold
