#include "execute/step_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execute/collectives.hpp"
#include "execute/compute.hpp"
#include "execute/opencl.hpp"
#include "semantics/effects.hpp"

namespace spur::execute {
namespace {

using StepKind = Step::Kind;

std::optional<Step> shortcut_for(const Instruction& inst) {
  const auto is_narrow = [](const Operand& operand) {
    return operand.type->scalar.width == 32 &&
           operand.type->scalar.kind != Scalar::Kind::OtherFloat;
  };
  if (inst.operands.size() != 2 || !std::ranges::all_of(inst.operands, is_narrow) ||
      inst.promises_no_signed_wrap || inst.promises_no_unsigned_wrap ||
      inst.floats.flushes_denormals || inst.floats.rounding != Rounding::NearestEven)
    return std::nullopt;
  const auto step = [&](StepKind kind, size_t first = 0) {
    return Step{kind,
                inst.result,
                inst.operands[first].first,
                inst.operands[1 - first].first,
                inst.type->cells,
                &inst};
  };
  switch (inst.op) {
    case Op::IAdd: return step(StepKind::IAdd);
    case Op::ISub: return step(StepKind::ISub);
    case Op::IMul: return step(StepKind::IMul);
    case Op::BitwiseAnd: return step(StepKind::And);
    case Op::BitwiseOr: return step(StepKind::Or);
    case Op::BitwiseXor: return step(StepKind::Xor);
    case Op::ShiftLeftLogical: return step(StepKind::ShiftLeft);
    case Op::ShiftRightLogical: return step(StepKind::ShiftRight);
    case Op::IEqual: return step(StepKind::IEqual);
    case Op::INotEqual: return step(StepKind::INotEqual);
    case Op::ULessThan: return step(StepKind::ULess);
    case Op::UGreaterThan: return step(StepKind::ULess, 1);
    case Op::SLessThan: return step(StepKind::SLess);
    case Op::SGreaterThan: return step(StepKind::SLess, 1);
    case Op::FAdd: return step(StepKind::FAdd);
    case Op::FSub: return step(StepKind::FSub);
    case Op::FMul: return step(StepKind::FMul);
    case Op::VectorTimesScalar: return step(StepKind::Scale);
    case Op::FOrdLessThan: return step(StepKind::FLess);
    case Op::FOrdGreaterThan: return step(StepKind::FLess, 1);
    default: return std::nullopt;
  }
}

bool is_chain(Op op) {
  return one_of(op, Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain,
                Op::InBoundsPtrAccessChain, Op::UntypedAccessChainKHR,
                Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
                Op::UntypedInBoundsPtrAccessChainKHR);
}

StepKind kind_of(const Instruction& inst) {
  if (is_chain(inst.op)) return StepKind::Chain;
  if (inst.op == Op::Load) return StepKind::Load;
  if (inst.op == Op::Store) return StepKind::Store;
  if (is_collective(inst.op)) return StepKind::Collective;
  if (one_of(inst.op, Op::GenericCastToPtrExplicit, Op::GenericPtrMemSemantics))
    return StepKind::Effect;
  if ((inst.opencl && inst.opencl->is_pure()) || is_trinary(inst)) return StepKind::Compute;
  const bool is_arithmetic = effects(inst.op).has(Effect::Speculatable, Effect::Lanewise);
  return is_arithmetic ? StepKind::Compute : StepKind::Effect;
}

bool may_be_ill_typed(Op op) {
  using enum Op;
  const grammar::Entry* entry = grammar::find(op);
  return (entry && one_of(entry->op_class, OpClass::Pipe, OpClass::DeviceSideEnqueue)) ||
         one_of(op, SizeOf, GenericPtrMemSemantics, GroupBroadcast, GroupNonUniformPartitionEXT,
                GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR, SubgroupBallotKHR,
                SubgroupAllKHR, SubgroupAnyKHR, SubgroupAllEqualKHR, SubgroupFirstInvocationKHR,
                SubgroupReadInvocationKHR);
}

bool has_fitting_result(const Instruction& inst) {
  if (one_of(inst.op, Op::SubgroupFirstInvocationKHR, Op::SubgroupReadInvocationKHR))
    return inst.type == inst.operands[0].type;
  const bool is_ballot = one_of(inst.op, Op::SubgroupBallotKHR, Op::GroupNonUniformPartitionEXT);
  return inst.type->cells >= (is_ballot ? 4 : 1);
}

}  // namespace

Step step_for(const Instruction& inst) {
  return shortcut_for(inst).value_or(Step{.kind = kind_of(inst), .inst = &inst});
}

void require_values(const binary::View& view, const Instruction& inst) {
  if (!may_be_ill_typed(inst.op)) return;
  const binary::InstView& source = view.instructions()[inst.index];
  const bool names_kernel =
      inst.op == Op::EnqueueKernel || grammar::name(inst.op).starts_with("OpGetKernel");
  const auto is_value = [](const Operand& it) { return it.first != 0 && it.type->cells != 0; };
  if (inst.operands.size() + (names_kernel ? 1 : 0) !=
          source.word_count() - source.first_operand() ||
      !std::ranges::all_of(inst.operands, is_value) ||
      (source.type_id() != 0 && !has_fitting_result(inst)))
    unsupported(
        fmt::format("{} with operands or a result of the wrong kind", grammar::name(inst.op)));
}

// Invocations run one at a time and see each other's stores at once, so fences and locks are idle.
bool is_ignored(const binary::InstView& inst) {
  if (is_debug_info(inst.ext_set()) || is_non_semantic(inst.ext_set()))
    return inst.ext_set() != ExtSet::DebugPrintf;
  return one_of(inst.op(), Op::Nop, Op::Label, Op::Line, Op::NoLine, Op::LoopMerge,
                Op::SelectionMerge, Op::MemoryBarrier, Op::GroupWaitEvents, Op::LifetimeStart,
                Op::LifetimeStop, Op::AssumeTrueKHR, Op::BeginInvocationInterlockEXT,
                Op::EndInvocationInterlockEXT);
}

}  // namespace spur::execute
