// Operations on vectors and matrices that a special operand turns into simpler ones.
#include "fold/rewrites.hpp"

#include "ir/builder.hpp"
#include "ir/more_ops.hpp"

namespace spur::fold {
namespace {

using namespace ir;

// The lane that is 1 if all others are 0.
std::optional<uint32_t> axis_of(const Numbers& vector) {
  const FloatFormat format(vector.width);
  std::optional<uint32_t> axis;
  for (uint32_t lane = 0; lane < vector.rows; ++lane) {
    if (format.magnitude(vector.lanes[lane]) == 0) continue;
    if (axis || vector.lanes[lane] != format.power_of_two(0)) return std::nullopt;
    axis = lane;
  }
  return axis;
}

}  // namespace

Inst fold_dynamic_index(Inst inst) {
  const Inst vector = DynamicLane(inst).vector();
  const bool is_extract = inst.is(Op::VectorExtractDynamic);
  if (const Inst scalar = is_extract ? splatted_scalar(vector) : Inst()) return scalar;
  const std::optional<uint32_t> index = index_value(DynamicLane(inst).index());
  if (!index || *index >= vector.type().element_count()) return {};
  return is_extract ? rewritten(inst, Op::CompositeExtract, {vector, literal(*index)})
                    : rewritten(inst, Op::CompositeInsert,
                                {DynamicLane(inst).component(), vector, literal(*index)});
}

Inst fold_dot(Inst dot, const FloatPolicy& policy) {
  using enum Freedom;
  for (const uint32_t side : {0, 1}) {
    const Inst factor = dot.operand(side);
    if (!factor.is_constant() || !policy.grants(dot, NoNaN | NoInf | NoSignedZero | NoFlush))
      continue;
    if (splat_bits(factor) == uint64_t{0}) return dot.module().zero(dot.type());
    const std::optional<Numbers> numbers = numbers_of(factor);
    if (const auto axis = numbers ? axis_of(*numbers) : std::nullopt;
        axis && !dot.has(Trait::FastMathMode))
      return rewritten(dot, Op::CompositeExtract, {dot.operand(1 - side), literal(*axis)});
  }
  return {};
}

// The splat dies once all its users have been rewritten.
Inst fold_multiply_by_splat(Inst multiply) {
  if (!multiply.type().is_vector() || !multiply.type().lane_type().is_ieee_float()) return {};
  // A constant is the poorer choice: it costs nothing at run time.
  const uint32_t preferred = Binary(multiply).right().is_constant() ? 0 : 1;
  for (const uint32_t side : {preferred, 1 - preferred}) {
    if (const Inst scalar = splatted_scalar(multiply.operand(side)))
      return rewritten(multiply, Op::VectorTimesScalar, {multiply.operand(1 - side), scalar});
  }
  return {};
}

// Drivers multiply by the reciprocal anyway. Said so, it can join a scale before or after it.
Inst fold_divide_by_splat(Inst divide, const FloatPolicy& policy) {
  if (!divide.type().is_vector() || !Binary(divide).right().has_one_use()) return {};
  const Inst dividend = Binary(divide).left();
  const Inst divisor = splatted_scalar(Binary(divide).right());
  const Inst user = divide.only_user();
  const bool meets_scale = (dividend.is(Op::VectorTimesScalar) && dividend.has_one_use()) ||
                           user.is(Op::VectorTimesScalar) ||
                           (user.is(Op::FDiv) && splatted_scalar(Binary(user).right()));
  if (!divisor || divisor.is_constant() || !meets_scale || divide.is_decorated() ||
      divisor.type().width() < 32 || !policy.grants(divide, Freedom::Reciprocal))
    return {};
  const Type type = divisor.type();
  const Inst one = divide.module().constant(type, FloatFormat(type.width()).power_of_two(0));
  const Inst reciprocal = Builder::before(divide).make(Op::FDiv, type, {one, divisor});
  return rewritten(divide, Op::VectorTimesScalar, {dividend, reciprocal});
}

}  // namespace spur::fold
