// What each integer operation does to the ranges of its operands.
#include <algorithm>
#include <bit>

#include "analysis/int_range.hpp"

namespace spur {
namespace {

using enum Order;

IntRange at_most(uint32_t width, uint64_t greatest) {
  return IntRange::between(width, Unsigned, 0, greatest);
}

// The low bits of a sum or a product depend only on the low bits of its operands.
IntRange with_low_bits(const IntRange& result, const IntRange& x, const IntRange& y,
                       uint64_t bits) {
  const uint64_t known = low_bits(std::countr_one((x.zeros() | x.ones()) & (y.zeros() | y.ones())));
  return result.with_bits(~bits & known, bits & known);
}

IntRange sum(const IntRange& x, const IntRange& y, bool subtracts) {
  const Order x_order = x.tighter_order();
  const Order y_order = y.tighter_order();
  IntRange result = IntRange::any(x.width());
  if (x.span(x_order) < low_bits(x.width()) - y.span(y_order)) {
    const uint64_t start = x.least(x_order) + (subtracts ? -y.greatest(y_order) : y.least(y_order));
    result = result.within_run(start, x.span(x_order) + y.span(y_order));
  }
  return with_low_bits(result, x, y, subtracts ? x.ones() - y.ones() : x.ones() + y.ones());
}

IntRange product(const IntRange& x, const IntRange& y) {
  const uint32_t width = x.width();
  const int64_t ends[] = {
      sign_extend(x.least(Signed), width), sign_extend(x.greatest(Signed), width),
      sign_extend(y.least(Signed), width), sign_extend(y.greatest(Signed), width)};
  IntRange result = IntRange::any(width);
  if (std::ranges::all_of(ends, [](int64_t end) { return end >= INT32_MIN && end <= INT32_MAX; })) {
    const auto [low, high] =
        std::minmax({ends[0] * ends[2], ends[0] * ends[3], ends[1] * ends[2], ends[1] * ends[3]});
    result = result.within_run(low, static_cast<uint64_t>(high) - static_cast<uint64_t>(low));
  }
  const uint64_t zeros = low_bits(std::countr_one(x.zeros()) + std::countr_one(y.zeros()));
  return with_low_bits(result.with_bits(zeros, 0), x, y, x.ones() * y.ones());
}

// Vulkan leaves the remainder of a negative number undefined.
IntRange divided(Op op, const IntRange& x, const IntRange& y) {
  const uint32_t width = x.width();
  if (y.least(Unsigned) == 0) return IntRange::any(width);
  const bool is_unsigned =
      one_of(op, Op::UDiv, Op::UMod) || (x.is_non_negative() && y.is_non_negative());
  const bool is_remainder = !one_of(op, Op::UDiv, Op::SDiv);
  // Taking away multiples of the divisor changes no bit below its lowest.
  const uint64_t kept = low_bits(std::countr_one(y.zeros()));
  if (is_remainder && kept != 0 && y.only_value() == kept + 1 && (x.zeros() & kept) == kept)
    return IntRange::exactly(width, 0);
  if (!is_unsigned) return IntRange::any(width);
  if (is_remainder) {
    return at_most(width, std::min(x.greatest(Unsigned), y.greatest(Unsigned) - 1))
        .with_bits(x.zeros() & kept, x.ones() & kept);
  }
  return IntRange::between(width, Unsigned, x.least(Unsigned) / y.greatest(Unsigned),
                           x.greatest(Unsigned) / y.least(Unsigned));
}

IntRange shifted_by(Op op, const IntRange& x, uint64_t count) {
  const uint32_t width = x.width();
  if (op == Op::ShiftLeftLogical) {
    return product(x, IntRange::exactly(width, uint64_t{1} << count))
        .with_bits(x.zeros() << count, x.ones() << count);
  }
  const Order order = op == Op::ShiftRightArithmetic ? Signed : Unsigned;
  const auto shift = [&](uint64_t bits) -> uint64_t {
    return order == Signed ? sign_extend(bits, width) >> count : bits >> count;
  };
  return IntRange::between(width, order, shift(x.least(order)), shift(x.greatest(order)))
      .with_bits(shift(x.zeros()), shift(x.ones()));
}

IntRange shifted(Op op, const IntRange& x, const IntRange& count) {
  const uint32_t width = x.width();
  if (count.greatest(Unsigned) >= width) return IntRange::any(width);
  const IntRange least_shifted = shifted_by(op, x, count.least(Unsigned));
  if (count.only_value()) return least_shifted;
  if (op != Op::ShiftLeftLogical) {
    const Order order = op == Op::ShiftRightArithmetic ? Signed : Unsigned;
    const IntRange ends = least_shifted.united_with(shifted_by(op, x, count.greatest(Unsigned)));
    return IntRange::between(width, order, ends.least(order), ends.greatest(order));
  }
  return product(x, IntRange::between(width, Unsigned, uint64_t{1} << count.least(Unsigned),
                                      uint64_t{1} << count.greatest(Unsigned)));
}

IntRange extreme(const IntRange& x, const IntRange& y, Order order, uint8_t side) {
  const Relation relation{order, static_cast<uint8_t>(side | Relation::kEqual)};
  return x.united_with(y).where(relation, x).where(relation, y);
}

// The result is undefined if the limits are the wrong way round.
IntRange clamped(std::span<const IntRange> operands, Order order) {
  const IntRange& low = operands[1];
  const IntRange& high = operands[2];
  if ((low.compared_with(high, order) & Relation::kGreater) != 0) return IntRange::any(low.width());
  return extreme(extreme(operands[0], low, order, Relation::kGreater), high, order,
                 Relation::kLess);
}

IntRange magnitude(const IntRange& x) {
  const IntRange zero = IntRange::exactly(x.width(), 0);
  if (x.is_non_negative()) return x;
  const uint64_t negated = -x.least(Signed) & low_bits(x.width());
  const bool may_be_positive = (x.compared_with(zero, Signed) & Relation::kGreater) != 0;
  return at_most(x.width(), std::max(negated, may_be_positive ? x.greatest(Signed) : 0));
}

IntRange converted(const IntRange& x, uint32_t width, Order order) {
  if (width < x.width()) order = x.tighter_order();
  const uint64_t start = order == Signed ? sign_extend(x.least(order), x.width()) : x.least(order);
  return IntRange::any(width).within_run(start, x.span(order)).with_bits(x.zeros(), x.ones());
}

IntRange bit_field(const IntRange& offset, const IntRange& count, uint32_t width) {
  const uint64_t most = count.greatest(Unsigned);
  const bool fits = most <= width && offset.greatest(Unsigned) <= width - most;
  return fits ? at_most(width, low_bits(most)) : IntRange::any(width);
}

// It is -1 if no bit is found.
IntRange bit_position(Op op, const IntRange& x, uint32_t width) {
  const bool seeks_one = op != Op::GlslFindSMsb || x.is_non_negative();
  const uint64_t end = seeks_one ? std::bit_width(x.greatest(Unsigned)) : x.width();
  const bool is_found = seeks_one && x.least(Unsigned) != 0;
  return IntRange::any(width).within_run(is_found ? 0 : UINT64_MAX, is_found ? end - 1 : end);
}

IntRange dividend(const IntRange& quotient, uint64_t divisor) {
  const uint32_t width = quotient.width();
  if (divisor == 0) return IntRange::any(width);
  const uint64_t most = low_bits(width) / divisor;
  const uint64_t greatest = quotient.greatest(Unsigned);
  return IntRange::between(width, Unsigned, std::min(quotient.least(Unsigned), most) * divisor,
                           greatest < most ? (greatest + 1) * divisor - 1 : low_bits(width));
}

}  // namespace

uint32_t ranged_operand_count(Op op) {
  switch (op) {
    case Op::Not:
    case Op::LogicalNot:
    case Op::SNegate:
    case Op::GlslSAbs:
    case Op::UConvert:
    case Op::SConvert:
    case Op::BitCount:
    case Op::GlslFindILsb:
    case Op::GlslFindUMsb:
    case Op::GlslFindSMsb: return 1;
    case Op::IAdd:
    case Op::ISub:
    case Op::IMul:
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SRem:
    case Op::SMod:
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::LogicalAnd:
    case Op::LogicalOr:
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
    case Op::GlslUMin:
    case Op::GlslUMax:
    case Op::GlslSMin:
    case Op::GlslSMax: return 2;
    case Op::GlslUClamp:
    case Op::GlslSClamp:
    case Op::BitFieldUExtract: return 3;
    default: return 0;
  }
}

IntRange range_of_operation(Op op, uint32_t width, std::span<const IntRange> operands) {
  const IntRange any = IntRange::any(width);
  const IntRange& x = operands.front();
  const IntRange& y = operands.back();
  switch (op) {
    case Op::IAdd: return sum(x, y, false);
    case Op::ISub: return sum(x, y, true);
    case Op::SNegate: return sum(IntRange::exactly(width, 0), x, true);
    case Op::IMul: return product(x, y);
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SRem:
    case Op::SMod: return divided(op, x, y);

    case Op::Not:
    case Op::LogicalNot:
      return sum(IntRange::exactly(width, UINT64_MAX), x, true).with_bits(x.ones(), x.zeros());
    case Op::BitwiseAnd:
    case Op::LogicalAnd:
      return at_most(width, std::min(x.greatest(Unsigned), y.greatest(Unsigned)))
          .with_bits(x.zeros() | y.zeros(), x.ones() & y.ones());
    case Op::BitwiseOr:
    case Op::LogicalOr: return any.with_bits(x.zeros() & y.zeros(), x.ones() | y.ones());
    case Op::BitwiseXor:
      return any.with_bits((x.zeros() & y.zeros()) | (x.ones() & y.ones()),
                           (x.zeros() & y.ones()) | (x.ones() & y.zeros()));
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return shifted(op, x, y);
    case Op::BitFieldUExtract: return bit_field(operands[1], y, width);
    case Op::BitCount: return any.within_run(0, std::popcount(x.possible_ones()));
    case Op::GlslFindILsb:
    case Op::GlslFindUMsb:
    case Op::GlslFindSMsb: return bit_position(op, x, width);

    case Op::GlslUMin: return extreme(x, y, Unsigned, Relation::kLess);
    case Op::GlslUMax: return extreme(x, y, Unsigned, Relation::kGreater);
    case Op::GlslSMin: return extreme(x, y, Signed, Relation::kLess);
    case Op::GlslSMax: return extreme(x, y, Signed, Relation::kGreater);
    case Op::GlslUClamp: return clamped(operands, Unsigned);
    case Op::GlslSClamp: return clamped(operands, Signed);
    case Op::GlslSAbs: return magnitude(x);

    case Op::UConvert: return converted(x, width, Unsigned);
    case Op::SConvert: return converted(x, width, Signed);
    default: return any;
  }
}

IntRange range_of_left_operand(Op op, const IntRange& result, std::optional<uint64_t> right) {
  constexpr uint8_t kAtMost = Relation::kLess | Relation::kEqual;
  constexpr uint8_t kAtLeast = Relation::kGreater | Relation::kEqual;
  const uint32_t width = result.width();
  const IntRange any = IntRange::any(width);
  switch (op) {
    case Op::IAdd:
    case Op::ISub:
      return right ? sum(result, IntRange::exactly(width, *right), op == Op::IAdd) : any;
    case Op::UDiv: return right ? dividend(result, *right) : any;
    case Op::ShiftRightLogical:
      return right && *right < width ? dividend(result, uint64_t{1} << *right) : any;
    case Op::BitwiseOr:
    case Op::GlslUMax: return any.where({Unsigned, kAtMost}, result);
    case Op::GlslSMax: return any.where({Signed, kAtMost}, result);
    case Op::GlslUMin: return any.where({Unsigned, kAtLeast}, result);
    case Op::GlslSMin: return any.where({Signed, kAtLeast}, result);
    default: return any;
  }
}

}  // namespace spur
