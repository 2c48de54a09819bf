// Work that is the same in every lane of a vector is done on scalars, and then repeated. An old
// splat must die to pay for the new one.
#include "fold/rewrites.hpp"

#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/more_ops.hpp"

namespace spur::fold {
namespace {

using namespace ir;

constexpr uint32_t kMaxLanes = 4;

OperandList repeated(Inst inst, Op op, Inst left, Inst right) {
  const Inst scalar = Builder::before(inst).make(op, inst.type().lane_type(), {left, right});
  copy_value_decorations(inst, scalar);
  return OperandList(inst.type().lanes(), scalar);
}

Inst fold_two_splats(Binary inst) {
  const bool is_scaling = inst.is(Op::VectorTimesScalar);
  const Inst left = splatted_scalar(inst.left());
  if (!left) return {};
  const Inst right = is_scaling ? inst.right() : splatted_scalar(inst.right());
  const bool frees_one = inst.left().has_one_use() || (!is_scaling && inst.right().has_one_use());
  if (!right || !frees_one) return {};
  return rewritten(inst, Op::CompositeConstruct,
                   repeated(inst, is_scaling ? Op::FMul : inst.op(), left, right));
}

// `(v * s) * t` becomes `v * (s * t)`, which for integers is exact.
Inst regroup_splats(Binary outer) {
  for (const uint32_t side : {0, 1}) {
    const Inst inner = outer.operand(side);
    const Inst second = outer.operand(1 - side);
    if (inner.op() != outer.op() || !inner.has_one_use() || inner.block() != outer.block() ||
        inner.is_decorated() || !splatted_scalar(second))
      continue;
    const uint32_t place = splatted_scalar(inner.operand(1)) ? 1 : 0;
    const Inst first = inner.operand(place);
    if (!splatted_scalar(first) || !(first.has_one_use() || second.has_one_use())) continue;
    const Inst both = Builder::before(outer).make(
        Op::CompositeConstruct, outer.type(),
        repeated(outer, outer.op(), splatted_scalar(first), splatted_scalar(second)));
    return rewritten(outer, outer.op(), {inner.operand(1 - place), both});
  }
  return {};
}

}  // namespace

Inst splatted_scalar(Inst vector) {
  if (!vector.is(Op::CompositeConstruct, Op::CompositeConstructReplicateEXT, Op::ConstantComposite))
    return {};
  const Inst scalar = Construct(vector).first();
  for (uint32_t i = 1; i < vector.operand_count(); ++i) {
    if (vector.operand(i) != scalar) return {};
  }
  return scalar.type().is_scalar() ? scalar : Inst();
}

Inst fold_splats(Inst inst) {
  const bool regroups = inst.is(Op::IAdd, Op::IMul, Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor);
  if (!regroups && !inst.is(Op::ISub, Op::FAdd, Op::FSub, Op::FDiv, Op::VectorTimesScalar))
    return {};
  if (inst.type().lanes() > kMaxLanes || inst.is_decorated_beyond_precision()) return {};
  if (const Inst result = fold_two_splats(Binary(inst))) return result;
  return regroups && !inst.is_decorated() ? regroup_splats(Binary(inst)) : Inst();
}

}  // namespace spur::fold
