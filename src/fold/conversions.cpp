// Chains of bitcasts and of changes in width.
#include "fold/rewrites.hpp"

namespace spur::fold {
namespace {

using namespace ir;

uint32_t lane_width(Inst value) { return value.type().lane_type().width(); }
bool is_numeric(Inst value) { return lane_width(value) != 0 && has_constants(value.type()); }

// Integer operations whose operands and result may each have either signedness.
bool ignores_signedness(Inst inst) {
  return inst.is(Op::IAdd, Op::ISub, Op::IMul, Op::SNegate, Op::Not, Op::BitwiseAnd, Op::BitwiseOr,
                 Op::BitwiseXor, Op::ShiftLeftLogical, Op::ShiftRightLogical,
                 Op::ShiftRightArithmetic);
}

bool changes_only_signedness(Inst cast) {
  const Inst source = Unary(cast).input();
  return cast.type().lane_type().is_int() && source.type().lane_type().is_int() &&
         lane_width(cast) == lane_width(source);
}

Inst fold_integer_conversion(Inst outer, Inst inner) {
  const Inst source = Unary(inner).input();
  const bool inner_widens = lane_width(inner) > lane_width(source);
  const bool outer_widens = lane_width(outer) > lane_width(inner);
  if (outer_widens && (!inner_widens || (inner.is(Op::SConvert) && outer.is(Op::UConvert))))
    return {};
  if (lane_width(outer) == lane_width(source))
    return has_constants(source.type()) && has_constants(outer.type()) ? as_type_of(outer, source)
                                                                       : Inst();
  // Only the inner conversion says how to extend, and OpUConvert cannot give a signed type.
  const Op op = lane_width(outer) > lane_width(source) ? inner.op() : outer.op();
  if (op == Op::UConvert && outer.type().lane_type().is_signed()) return {};
  absorb_precision(outer, inner);
  return rewritten(outer, op, {source});
}

}  // namespace

Inst fold_bitcast(Inst cast) {
  const Inst operand = Unary(cast).input();
  if (operand.type() == cast.type()) return operand;
  if (!is_numeric(cast) || !is_numeric(operand)) return {};
  if (operand.is(Op::Bitcast) && is_numeric(Unary(operand).input())) {
    absorb_precision(cast, operand);
    return as_type_of(cast, Unary(operand).input());
  }
  if (ignores_signedness(operand) && changes_only_signedness(cast) && operand.has_one_use() &&
      !operand.is_decorated() && !cast.is_decorated() && operand.block() == cast.block())
    return rewritten(cast, operand.op(), operand.raw_operands());
  return {};
}

Inst fold_conversion(Inst conversion, const FloatPolicy& policy) {
  const Inst inner = Unary(conversion).input();
  if (!inner.is(Op::SConvert, Op::UConvert, Op::FConvert) || lane_width(conversion) == 0) return {};
  // Saturation and rounding modes are decorations.
  if (conversion.has(Trait::OtherDecoration) || inner.has(Trait::OtherDecoration)) return {};
  if (!conversion.is(Op::FConvert)) return fold_integer_conversion(conversion, inner);

  // Widening is exact, so narrowing again gives the value back.
  const Inst source = Unary(inner).input();
  const bool is_round_trip = source.type() == conversion.type() && has_constants(source.type()) &&
                             source.type().lane_type().is_ieee_float() &&
                             lane_width(inner) > lane_width(source);
  return is_round_trip && policy.grants(inner, Freedom::NoFlush) &&
                 policy.grants(conversion, Freedom::NoFlush)
             ? source
             : Inst();
}

}  // namespace spur::fold
