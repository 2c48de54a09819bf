#include "analysis/poison.hpp"

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "semantics/obligations.hpp"

namespace spur::ir {
namespace {

// The stage before need not write an input.
bool may_be_unset(Inst pointer) {
  const StorageClass storage = pointer.type().storage();
  return storage == StorageClass::Input ? !root_of(pointer).has(Trait::BuiltIn)
                                        : !is_provided_by_host(storage);
}

bool has_lane_without_source(Shuffle shuffle) {
  for (uint32_t lane = 0; lane < shuffle.lane_count(); ++lane) {
    if (shuffle.selector(lane) == Shuffle::kUndefinedLane) return true;
  }
  return false;
}

// Nothing may call an entry point, so one use tells.
bool is_kernel_argument(Inst parameter) {
  for (const Use use : parameter.block().function().uses()) {
    if (!use.user().as<ModeDeclaration>()) return use.user().is(Op::EntryPoint);
  }
  return false;
}

// Even from operands that are not.
bool may_give_poison(Inst inst) {
  switch (inst.op()) {
    case Op::Undef: return true;
    case Op::Label:
    case Op::Phi:
    case Op::Select:
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::CopyObject:
    case Op::Bitcast: return false;
    case Op::VectorShuffle: return has_lane_without_source(Shuffle(inst));
    case Op::Load: return may_be_unset(Load(inst).pointer());
    case Op::FunctionParameter: return !is_kernel_argument(inst);
    case Op::SpecConstantOp: return is_partial(static_cast<Op>(inst.word(0)));
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
      return index_value(Binary(inst).right()).value_or(UINT32_MAX) >= inst.type().width();
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SRem:
    case Op::SMod: return !needs_no_guard(inst);
    default: break;
  }
  if (effects(inst.op()).has(Effect::IsConstant, Effect::IsSpecConstant)) return false;
  // Most float arithmetic may assume that no result is infinite or NaN.
  const Type lane = inst.type().lane_type();
  return !(lane.is_int() || lane.is_bool()) || is_partial(inst.op()) || !takes_any_operands(inst);
}

}  // namespace

bool may_be_poison(Inst value) {
  constexpr uint32_t kMostSources = 32;
  Vec<Inst, kMostSources> sources = {value};
  for (uint32_t done = 0; done < sources.size(); ++done) {
    const Inst source = sources[done];
    if (source.is(Op::FreezeKHR)) continue;
    if (may_give_poison(source) || source.operand_count() > kMostSources) return true;
    if (source.is(Op::Load)) continue;
    source.for_each_id([&](Inst operand) {
      if (!sources.contains(operand)) sources.push_back(operand);
    });
    if (sources.size() > kMostSources) return true;
  }
  return false;
}

}  // namespace spur::ir
