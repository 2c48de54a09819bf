#include "passes/interface/interpolation.hpp"

#include "analysis/call_graph.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxDepth = 16;

// A pointer to the input that `value` was read from, made before `user`; null if there is none.
Inst input_behind(Inst value, Inst user, uint32_t depth = 0) {
  if (const auto load = value.as<Load>())
    return load.pointer().type().pointee() && load.pointer().type().storage() == StorageClass::Input
               ? load.pointer()
               : Inst();
  const auto extract = value.as<Extract>();
  const Inst whole =
      extract && depth < kMaxDepth ? input_behind(extract.composite(), user, depth + 1) : Inst();
  if (!whole) return {};
  OperandList indexes;
  for (uint32_t level = 0; level < extract.index_count(); ++level)
    indexes.push_back(value.module().uint_constant(extract.index(level)));
  return Builder::before(user).access_chain(value.type(), whole, indexes);
}

// Interpolation works lane by lane, so a swizzle of an input can be applied afterwards instead.
bool interpolate_before_swizzle(Inst inst, Shuffle swizzle) {
  const Inst input =
      swizzle.first() == swizzle.second() ? input_behind(swizzle.first(), inst) : Inst();
  if (!input) return false;
  OperandList arguments = inst.raw_operands();
  arguments[0] = input;
  OperandList operands = swizzle.raw_operands();
  operands[0] = operands[1] =
      Builder::before(inst).make(inst.op(), swizzle.first().type(), arguments);
  inst.rewrite(Op::VectorShuffle, operands);
  return true;
}

bool fix_interpolant(Inst inst) {
  const Inst value = inst.operand(0);
  if (const Inst input = input_behind(value, inst)) {
    inst.set_operand(0, input);
  } else if (!value.is(Op::VectorShuffle) || !interpolate_before_swizzle(inst, Shuffle(value))) {
    return false;
  }
  erase_if_unused(value);
  return true;
}

}  // namespace

bool fix_interpolants(Module& module) {
  using enum Op;
  if (!module.may_contain(GlslInterpolateAtCentroid, GlslInterpolateAtSample,
                          GlslInterpolateAtOffset))
    return false;
  return for_each_live_function(module, [](ir::Function function) {
    bool changed = false;
    for_each_inst(function, [&](Inst inst) {
      if (inst.is(GlslInterpolateAtCentroid, GlslInterpolateAtSample, GlslInterpolateAtOffset))
        changed |= fix_interpolant(inst);
    });
    return changed;
  });
}

}  // namespace spur::passes
