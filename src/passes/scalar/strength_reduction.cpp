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
    const Binary binary(inst);
    changed |= reduce(inst, binary.left(), binary.right()) ||
               (inst.is(Op::IMul) && reduce(inst, binary.right(), binary.left()));
  });
  return changed;
}

}  // namespace spur::passes
