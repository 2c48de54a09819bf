#include "passes/scalar/strength_reduction.hpp"

#include <bit>

#include "analysis/call_graph.hpp"
#include "fold/constants.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool reduce(Inst inst, Inst value, Inst factor) {
  const uint64_t bits = fold::splat_bits(factor).value_or(0);
  if (!std::has_single_bit(bits)) return false;
  Module& module = inst.module();
  const uint32_t shift = std::countr_zero(bits);
  // Read as signed, that factor is negative, and overflows for other values than the shift does.
  if (shift + 1 == factor.type().lane_type().width() && inst.decoration(Decoration::NoSignedWrap))
    return false;
  if (inst.is(Op::UMod)) {
    inst.rewrite(Op::BitwiseAnd, {value, module.constant(factor.type(), bits - 1)});
  } else {
    inst.rewrite(inst.is(Op::IMul) ? Op::ShiftLeftLogical : Op::ShiftRightLogical,
                 {value, module.constant(factor.type(), shift)});
  }
  return true;
}

}  // namespace

bool reduce_strength(Function function) {
  if (!function.module().may_contain(Op::IMul, Op::UDiv, Op::UMod)) return false;
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    if (!inst.is(Op::IMul, Op::UDiv, Op::UMod)) return;
    changed |= reduce(inst, inst.operand(0), inst.operand(1)) ||
               (inst.is(Op::IMul) && reduce(inst, inst.operand(1), inst.operand(0)));
  });
  return changed;
}

}  // namespace spur::passes
